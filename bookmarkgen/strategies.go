package bookmarkgen

import (
	"context"
	"slices"
)

// DefaultStrategy works offline.
const DefaultStrategy = "distinct"

// strategy is one way to choose keywords. It has either offline or online.
type strategy struct {
	name string
	// offline offers keywords to the Labeller's ledger, once the conversation has been read.
	offline func(*Labeller)
	online  func(*Generator, context.Context, Job) ([]Bookmark, error)
	// overlaps lets a baseline put one keyword in several bookmarks, as it was published.
	overlaps bool
}

func strategies() []strategy {
	return []strategy{
		{name: "distinct", offline: (*Labeller).distinct},
		{name: "llm-batch", online: (*Generator).askModel},
		{name: "hybrid", online: (*Generator).askModel},
		{name: "hybrid:heuristic", online: (*Generator).askModel},
		{name: "auto", online: (*Generator).auto},
		{name: "random", offline: (*Labeller).random, overlaps: true},
		{name: "heuristic", offline: (*Labeller).heuristic, overlaps: true},
		{name: "tfidf", offline: (*Labeller).tfidf, overlaps: true},
		{name: "llm-contextual", online: (*Generator).askModel, overlaps: true},
	}
}

func strategyNamed(name string) (strategy, bool) {
	all := strategies()
	if i := slices.IndexFunc(all, func(s strategy) bool { return s.name == name }); i >= 0 {
		return all[i], true
	}
	return strategy{}, false
}

// Strategies lists the names that Options.Strategy takes.
func Strategies() []string {
	var names []string
	for _, s := range strategies() {
		names = append(names, s.name)
	}
	return names
}

// UsesLLM reports whether the named strategy needs Options.LLM.
func UsesLLM(name string) bool {
	s, _ := strategyNamed(name)
	return s.online != nil
}
