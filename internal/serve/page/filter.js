// The filter by attribute: its form, its conditions, and the chips that add one.

import { getJSON } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { currentPlace, linkHere } from "./place.js";

const form = byId("filter");

// seen holds, by field, the values that the page has shown, to suggest them.
const seen = new Map();

const suggest = () => fill(byId("values"), [...(seen.get(form.field.value) ?? [])].sort().map((value) => element("option", { value })));

export function noteValues(items) {
  for (const [field, value] of items.flatMap((item) => Object.entries(item.attributes))) {
    seen.set(field, (seen.get(field) ?? new Set()).add(value));
  }
  suggest();
}

export async function loadFields(signal) {
  if (!form.hidden) return;
  const { fields } = await getJSON("attributes", {}, signal);
  fill(form.field, fields.map((field) => element("option", { value: field }, field)));
  form.hidden = fields.length === 0;
}

const withCondition = (condition) => [...new Set([...currentPlace().where, condition])];

// A chip is a button, since a link would keep the page that was in view when it was made.
const chip = (title, where, ...label) => element("button", { title, onclick: () => location.assign(linkHere({ where: where() })) }, label);

export const attributeChips = (attributes) => Object.entries(attributes).map(([field, value]) =>
  chip("Show only pages with this value", () => withCondition(`${field}=${value}`), element("small", {}, `${field} `), value));

export function showConditions(where) {
  fill(byId("conditions"), where.map((condition) =>
    chip("Remove this filter", () => where.filter((other) => other !== condition), condition.replace("=", ": "), " ×")));
}

function addCondition() {
  const value = form.wanted.value.trim();
  form.wanted.value = "";
  if (value) location.assign(linkHere({ where: withCondition(`${form.field.value}=${value}`) }));
}

form.field.addEventListener("change", suggest);
form.addEventListener("submit", addCondition);
// Picking a suggestion needs no Enter.
form.wanted.addEventListener("input", ({ inputType = "insertReplacementText" }) => inputType === "insertReplacementText" && addCondition());
