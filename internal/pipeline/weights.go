package pipeline

import (
	"fmt"
	"os"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/update"
)

// readWeights reads the file of --weights, and has the run's options name it by its hash.
// An empty name goes back to the built-in weights.
func (r *run) readWeights() error {
	if r.Weights == nil {
		return nil
	}
	if r.options.Weights = ""; *r.Weights == "" {
		return nil
	}
	data, err := os.ReadFile(*r.Weights)
	if err == nil {
		r.weights, err = bookmarkgen.ParseWeights(data)
	}
	if err != nil {
		return fmt.Errorf("--weights %s: %w", *r.Weights, err)
	}
	r.options.Weights = export.HashOf(string(data))[:12]
	return nil
}

// chooseWeights prefers an archive's copy to the file, since forgetting reaches only the copy.
func (r *run) chooseWeights() (*bookmarkgen.Weights, error) {
	if r.options.Weights == "" {
		return nil, nil
	}
	for _, state := range append([]*update.State{r.before}, r.source.archives...) {
		if state.Manifest.Options.Weights == r.options.Weights {
			learnt, err := update.LearntBy(state.View)
			return learnt.Weights, err
		}
	}
	return r.weights, nil
}
