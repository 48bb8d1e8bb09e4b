// The URL's fragment holds all that is shown, so that links, reloading and Back work:
// conversation, page, view, query, any number of where, and the context's for, active and budget.

export function currentPlace() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return { query: "", ...Object.fromEntries(parameters), where: parameters.getAll("where") };
}

// encode repeats the name of a list, and leaves out what is empty.
export const encode = (values) =>
  new URLSearchParams(Object.entries(values).flatMap(([name, value]) => [value].flat().filter(Boolean).map((one) => [name, one])));

// link leads to a place, and keeps the search and the filter unless the place has its own.
export function link(place) {
  const { query, where } = currentPlace();
  return `#${encode({ query, where, ...place })}`;
}

export const linkHere = (changes) => link({ ...currentPlace(), ...changes });
