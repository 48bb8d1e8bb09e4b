package bookmarkgen

import (
	"cmp"
	"slices"

	"dogear/bookmarkgen/internal/offline"
)

// DefaultStrategy works offline.
const DefaultStrategy = "distinct"

// strategy is one way to choose keywords.
type strategy struct {
	name string
	// choose offers keywords to the ledger. It is nil for a strategy that asks a model.
	choose func(*offline.Chooser)
	// base names the offline strategy to whose keywords a model adds.
	base string
	// overlaps lets a baseline put one keyword in several bookmarks, as it was published.
	overlaps bool
}

func strategies() []strategy {
	return []strategy{
		{name: "distinct", choose: (*offline.Chooser).Distinct},
		{name: "llm-batch"},
		{name: "hybrid"},
		{name: "hybrid:heuristic", base: "heuristic"},
		{name: "auto"},
		{name: "random", choose: (*offline.Chooser).Random, overlaps: true},
		{name: "heuristic", choose: (*offline.Chooser).Heuristic, overlaps: true},
		{name: "tfidf", choose: (*offline.Chooser).TFIDF, overlaps: true},
		{name: "llm-contextual", overlaps: true},
	}
}

func strategyNamed(name string) (strategy, bool) {
	all := strategies()
	if i := slices.IndexFunc(all, func(s strategy) bool { return s.name == name }); i >= 0 {
		return all[i], true
	}
	return strategy{}, false
}

// offlinePartOf gives the named strategy if it is offline, and else the one that it starts from.
func offlinePartOf(name string) strategy {
	s, _ := strategyNamed(name)
	if s.choose == nil {
		s, _ = strategyNamed(cmp.Or(s.base, DefaultStrategy))
	}
	return s
}

// Strategies lists the names that Options.Strategy takes.
func Strategies() []string {
	var names []string
	for _, s := range strategies() {
		names = append(names, s.name)
	}
	return names
}

// UsesLLM reports whether the named strategy asks a model.
func UsesLLM(name string) bool {
	s, ok := strategyNamed(name)
	return ok && s.choose == nil
}
