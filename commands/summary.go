package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/pipeline"
)

// A report is lines of a label and a value.
type report struct{ strings.Builder }

// add leaves out a line whose value is empty.
func (r *report) add(label, value string) {
	if value != "" {
		fmt.Fprintf(r, "  %-11s%s\n", label, value)
	}
}

func (r *report) print(w io.Writer) error {
	_, err := io.WriteString(w, printable(r.String()))
	return err
}

// number writes n with a comma between thousands.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// byReason lists the counts that are not zero, as in "3 empty message, 1 system prompt".
func byReason(counts map[string]int) string {
	var listed []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if counts[reason] > 0 {
			listed = append(listed, number(counts[reason])+" "+reason)
		}
	}
	return strings.Join(listed, ", ")
}

func holdings(c export.Counts) string {
	return count(c.Conversations, "conversation") + ", " + count(c.Pages, "page") + ", " + count(c.Turns, "turn")
}

func saving(c export.Counts) string {
	if c.Pages == 0 {
		return ""
	}
	return fmt.Sprintf("about %s tokens stand in for about %s", number(c.BookmarkTokens), number(c.TextTokens))
}

func printSummary(w io.Writer, archive string, s pipeline.Summary) error {
	var r report
	if s.DryRun {
		fmt.Fprintf(&r, "Dry run: the archive would hold %s\n", holdings(s.Counts))
	} else {
		fmt.Fprintf(&r, "%s: %s\n", archive, holdings(s.Counts))
	}
	const shownShapes = 10
	for _, shape := range s.Shapes[:min(len(s.Shapes), shownShapes)] {
		r.add("detected", shape.String())
		if s.DryRun {
			r.add("left out", strings.Join(shape.LeftOut, ", "))
		}
	}
	if more := len(s.Shapes) - shownShapes; more > 0 {
		r.add("detected", "and "+number(more)+" more, which --json lists")
	}
	r.add("source", sources(s.Sources))
	r.add("read", count(s.Records, "record"))
	r.add("changes", cmp.Or(byReason(map[string]int{
		"added": s.Added, "grown": s.Grown, "replaced": s.Replaced, "updated": s.Updated, "removed": s.Removed,
		"unchanged": s.Unchanged, "relabelled": s.Relabelled,
	}), "none"))
	if s.Moved > 0 {
		r.add("moved", count(s.Moved, "ticket")+" to another history")
	}
	if s.Reassigned > 0 {
		r.add("reassigned", count(s.Reassigned, "ticket")+" named several customers and went to the latest; if they only share an id, use --field id=PATH")
	}
	r.add("skipped", byReason(s.Skipped))
	r.add("rejected", byReason(s.RejectedBy))
	r.add("rejects in", s.RejectsFile)
	r.add("bookmarks", saving(s.Counts))
	r.add("labelled", byReason(s.Chosen))
	if s.LLM != nil {
		r.add("model", s.LLM.String())
	}
	if s.FallbackPages > 0 {
		r.add("fallback", count(s.FallbackPages, "page")+" with offline bookmarks for now; the next run tries those again")
	}
	for _, example := range s.Examples {
		fmt.Fprintf(&r, "\n%s\n  %s\n", oneLine(example.ConversationID), strings.Join(example.Bookmarks, "\n  "))
	}
	return r.print(w)
}

func sources(files map[string]int) string {
	var named []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		named = append(named, name+" ("+count(files[name], "file")+")")
	}
	return strings.Join(named, ", ")
}

// printRejects names the files that were passed over and the first records that were rejected.
func printRejects(stderr io.Writer, s pipeline.Summary) {
	const shownFiles = 20
	for _, file := range s.SkippedFiles[:min(len(s.SkippedFiles), shownFiles)] {
		fmt.Fprintln(stderr, "skipped", oneLine(file))
	}
	if more := len(s.SkippedFiles) - shownFiles; more > 0 {
		fmt.Fprintf(stderr, "skipped %s more, which --json lists\n", count(more, "file"))
	}
	nameRejects(stderr, s.Rejects, s.Rejected)
}

// nameRejects prints the first of some rejects, and how many more there are.
func nameRejects(stderr io.Writer, first []ingest.Reject, total int) {
	for _, reject := range first {
		fmt.Fprintln(stderr, oneLine(reject.String()))
	}
	if more := total - len(first); more > 0 {
		fmt.Fprintf(stderr, "rejected %s more\n", count(more, "record"))
	}
}

// stopped adds to the error of a run what it had done and spent.
func stopped(c *cli.Context, s pipeline.Summary, err error) error {
	if errors.Is(err, pipeline.ErrNothingRead) {
		err = fmt.Errorf("%w: %s", err, cmp.Or(byReason(s.RejectedBy), byReason(s.Skipped), "the input is empty"))
		if len(s.Fields) > 0 && !c.IsSet("field") {
			err = fmt.Errorf("%w; the archive's --field was used, and --field '' goes back to detecting", err)
		}
		return err
	}
	if s.LLM != nil && s.LLM.Calls > 0 {
		fmt.Fprintln(c.App.ErrWriter, "model:", s.LLM)
	}
	if s.Unfinished && (s.Pages > 0 || errors.Is(err, context.Canceled)) {
		fmt.Fprintf(c.App.ErrWriter, "%s holds %s so far; the same command resumes\n", oneLine(c.String("output")), holdings(s.Counts))
	}
	return err
}
