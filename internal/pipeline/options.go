package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/disk"
	"dogear/internal/llm"
	"dogear/segment"
)

// Defaults are the options of a new archive.
func Defaults() export.Options {
	return export.Options{
		Strategy: bookmarkgen.DefaultStrategy, BookmarkTokens: bookmarkgen.DefaultTokens,
		Search: export.SearchFull, Fixed: export.Fixed{Pages: segment.Default},
	}
}

// configure works out the run's options, and refuses those that cannot work.
func (r *run) configure() error {
	stored := r.before.Manifest
	r.options = stored.Options
	if r.before.IsEmpty() && stored.Run == 0 {
		r.options = r.source.inherit(Defaults())
	}
	if r.Choose != nil {
		r.Choose(&r.options)
	}
	if err := r.readWeights(); err != nil {
		return err
	}
	boundary, err := segment.Parse(r.options.Pages)
	if err != nil {
		return UsageError{err}
	}
	r.options.Pages = boundary.String()
	if err := cmp.Or(r.checkChoices(), r.reading(nil).Validate()); err != nil {
		return UsageError{err}
	}
	if err := cmp.Or(r.checkFixed(), r.source.checkRecut(r.options.Fixed)); err != nil {
		return err
	}
	return r.connect()
}

func (r *run) checkChoices() error {
	modes := []string{export.SearchFull, export.SearchBookmarks, export.SearchNone}
	switch {
	case !slices.Contains(modes, r.options.Search):
		return fmt.Errorf("there is no --search %q; choose from %s", r.options.Search, strings.Join(modes, ", "))
	case !slices.Contains(bookmarkgen.Strategies(), r.options.Strategy):
		return fmt.Errorf("there is no --strategy %q; choose from %s", r.options.Strategy, strings.Join(bookmarkgen.Strategies(), ", "))
	case r.options.BookmarkTokens < bookmarkgen.MinTokens:
		return fmt.Errorf("--bookmark-tokens must be at least %d", bookmarkgen.MinTokens)
	case r.Sample < 0 || r.Sample > 0 && r.Shard.Count > 0:
		return errors.New("--sample takes a number of pages, and does not go with --shard")
	case len(r.Inputs) == 0 && r.before.IsEmpty() && r.before.Manifest.Run == 0:
		return errors.New("name at least one input: a file, a folder, a glob, or - for stdin")
	}
	return nil
}

func (r *run) checkFixed() error {
	stored := r.before.Manifest
	if r.before.IsEmpty() {
		return nil
	}
	if flag := stored.Options.Differs(r.options.Fixed); flag != "" {
		remedy := "index the logs into a new archive"
		if recut(stored.Options.Fixed, r.options.Fixed) == r.options.Fixed {
			remedy = fmt.Sprintf("make a new archive from this one: dogear index %s -o NEW %s", r.Archive, r.options.Differs(stored.Options.Fixed))
		}
		return fmt.Errorf("%s was made with %s, which cannot change; leave the flag out, or %s", r.Archive, flag, remedy)
	}
	if mark := r.shardMark(); mark != stored.Shard && len(r.Inputs) > 0 {
		if stored.Shard == "" {
			return fmt.Errorf("%s is not a shard; give --shard %s an archive of its own", r.Archive, mark)
		}
		return fmt.Errorf("%s is shard %s; update it with --shard %s, or merge the shards first", r.Archive, stored.Shard, stored.Shard)
	}
	return nil
}

// recut gives the options nearest to the wanted ones that recutting an archive can reach.
func recut(from, to export.Fixed) export.Fixed {
	from.Pages, from.Redact = to.Pages, from.Redact || to.Redact
	return from
}

func (r *run) shardMark() string {
	switch {
	case len(r.Inputs) == 0:
		return r.before.Manifest.Shard
	case r.Shard.Count == 0:
		return ""
	}
	return r.Shard.String()
}

// connect makes the client of an LLM strategy. It opens no connection yet.
func (r *run) connect() (err error) {
	config := r.LLM
	if !bookmarkgen.UsesLLM(r.options.Strategy) {
		if config.RequestsDir != "" || len(config.Results) > 0 || config.BatchAPI {
			return UsageError{fmt.Errorf("--strategy %s asks no model; the batch flags need one such as --strategy llm-batch", r.options.Strategy)}
		}
		return nil
	}
	config.Model, config.DryRun, config.FS = r.options.Model, r.DryRun, disk.FS{Before: r.Access.Before}
	if r.Archive != "" {
		config.CacheDir = export.CacheDir(r.Archive)
	}
	if r.client, err = llm.New(config); err != nil {
		return UsageError{err}
	}
	return nil
}

func (r *run) reading(scratch func() (string, error)) ingest.Options {
	o := r.options
	return ingest.Options{
		Fields: o.Fields, GroupBy: o.GroupBy, Encoding: r.Encoding, TimeFormat: o.TimeFormat, Timezone: o.Timezone,
		Private: o.Private, System: o.System, Shard: r.Shard, Stdin: r.Stdin, Scratch: scratch, Exclude: r.Archive,
		Source: o.Source, Keep: o.Keep, Where: o.Where,
		Stored: func(id string) bool { return len(r.before.Catalog.Tickets(export.KeyOf(id))) > 0 },
	}
}

// namesNewFields reports whether the run has a field to group by, select by or keep that no earlier
// run has found. Those that one has may be missing from a night's file.
func (r *run) namesNewFields() bool {
	stored := r.before.Manifest.Options
	return r.before.IsEmpty() || !slices.Equal(stored.Keep, r.options.Keep) || !slices.Equal(stored.Where, r.options.Where)
}
