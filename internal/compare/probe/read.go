package probe

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"dogear/ingest"
)

const shapeHint = `a line is {"conversation_id": "c7", "question": "...", "evidence_turns": [41]}`

// Read reads JSON lines of probes, or the questions of a LoCoMo file. Either may be gzipped.
func Read(path string) (set Set, err error) {
	if IsLoCoMo(path) {
		return readLoCoMo(path)
	}
	err = EachLine(path, func(place ingest.Place, line []byte) error {
		p := Probe{Place: place.String()}
		switch err := json.Unmarshal(line, &p); {
		case err != nil:
			set.note(p, Rejected, "not a probe", fmt.Sprintf("%v; %s", err, shapeHint))
		case p.ConversationID == "" || p.EvidenceTurns == nil && p.EvidenceIDs == nil:
			set.note(p, Rejected, "not a probe", shapeHint)
		default:
			set.Probes = append(set.Probes, p)
		}
		return nil
	})
	return set, err
}

// EachLine visits the lines of a file that are not blank, until visit fails.
func EachLine(path string, visit func(place ingest.Place, line []byte) error) error {
	return withFile(path, func(r io.Reader) error {
		lines := bufio.NewReader(r)
		for place := (ingest.Place{File: path, Line: 1}); ; place.Line++ {
			line, err := lines.ReadBytes('\n')
			last := errors.Is(err, io.EOF)
			if err != nil && !last {
				return fmt.Errorf("%s: %w", place, err)
			}
			if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
				if err := visit(place, line); err != nil {
					return err
				}
			}
			if last {
				return nil
			}
		}
	})
}

func withFile(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !strings.HasSuffix(path, ".gz") {
		return read(file)
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return read(unzipped)
}
