package pipeline

import (
	"cmp"
	"errors"

	"dogear/export"
)

// A baseline is a committed state that a pass builds on.
type baseline struct {
	// view is nil where a dry run has no archive.
	view      *export.View
	manifest  *export.Manifest
	catalog   *export.Catalog
	forgotten export.Forgotten
	origins   export.Origins
	common    export.Common
}

func noBaseline() *baseline {
	return &baseline{manifest: new(export.Manifest), catalog: new(export.Catalog), forgotten: export.Forgotten{}, origins: export.Origins{}}
}

func openBaseline(dir string, mayBeMissing bool) (*baseline, error) {
	view, err := export.OpenView(dir)
	if mayBeMissing && errors.Is(err, export.ErrNotArchive) {
		return noBaseline(), nil
	} else if err != nil {
		return nil, err
	}
	b := &baseline{view: view, manifest: view.Manifest}
	var errs [4]error
	b.catalog, errs[0] = view.Catalog()
	b.forgotten, errs[1] = view.Forgotten()
	b.origins, errs[2] = view.Origins()
	b.common, errs[3] = view.Common()
	if err := cmp.Or(errs[:]...); err != nil {
		view.Close()
		return nil, err
	}
	return b, nil
}

func (b *baseline) empty() bool { return len(b.manifest.Parts) == 0 }

func (b *baseline) close() {
	if b.view != nil {
		b.view.Close()
	}
}
