package probe

import (
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// locomoUnanswerable is LoCoMo's category of questions with a false premise.
	locomoUnanswerable = "5"
	notMentioned       = "The conversation does not say."
	// sniffBytes is many times the size of a LoCoMo sample.
	sniffBytes = 8 << 20
)

type locomoSample struct {
	ID Text `json:"sample_id"`
	QA []struct {
		Question string   `json:"question"`
		Answer   Text     `json:"answer"`
		Evidence []string `json:"evidence"`
		Category Text     `json:"category"`
	} `json:"qa"`
}

// IsLoCoMo reports whether path is a regular file with an array of samples that hold questions.
func IsLoCoMo(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	var first locomoSample
	err := withFile(path, func(r io.Reader) error {
		dec := jsontext.NewDecoder(io.LimitReader(r, sniffBytes))
		if token, err := dec.ReadToken(); err != nil || token.Kind() != '[' {
			return err
		}
		return json.UnmarshalDecode(dec, &first)
	})
	return err == nil && first.ID != "" && len(first.QA) > 0
}

func readLoCoMo(path string) (set Set, err error) {
	var samples []locomoSample
	if err := withFile(path, func(r io.Reader) error { return json.UnmarshalRead(r, &samples) }); err != nil {
		return set, fmt.Errorf("%s: %w", path, err)
	}
	turnID := regexp.MustCompile(`D:?(\d+):0*(\d+)`)
	for _, sample := range samples {
		for i, qa := range sample.QA {
			p := Probe{
				ConversationID: sample.ID, Question: qa.Question, Answer: qa.Answer, Category: qa.Category,
				Place: fmt.Sprintf("%s: %s qa[%d]", path, sample.ID, i),
			}
			if p.Unanswerable = qa.Category == locomoUnanswerable; !p.Unanswerable {
				p.EvidenceIDs = locomoIDs(qa.Evidence, turnID)
			} else if p.Answer == "" {
				p.Answer = notMentioned
			}
			set.Probes = append(set.Probes, p)
		}
	}
	return set, nil
}

// locomoIDs mends the slips in the published file: "D8:6; D9:17", "D:11:26" and "D30:05".
func locomoIDs(evidence []string, turnID *regexp.Regexp) (ids []Text) {
	for _, written := range evidence {
		matches := turnID.FindAllStringSubmatch(written, -1)
		if matches == nil {
			ids = append(ids, Text(written))
		}
		for _, match := range matches {
			ids = append(ids, Text("D"+match[1]+":"+match[2]))
		}
	}
	return ids
}
