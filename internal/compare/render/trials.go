package render

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/internal/compare"
)

type cellTrial struct {
	compare.Setting
	compare.Trial
}

type methodTrial struct {
	Method    string `json:"method"`
	Bookmarks string `json:"setting"`
	compare.AnswerTrial
}

// Trials writes a JSON line for each probe in each cell, then one for each judged answer.
func Trials(w io.Writer, r *compare.Report) error {
	enc := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
	for _, cell := range r.Cells {
		for _, trial := range cell.Trials {
			if err := json.MarshalEncode(enc, cellTrial{cell.Setting, trial}); err != nil {
				return err
			}
		}
	}
	if r.Answers == nil {
		return nil
	}
	for _, method := range r.Answers.Rows {
		for _, trial := range method.Trials {
			if err := json.MarshalEncode(enc, methodTrial{method.Method, method.Bookmarks, *trial}); err != nil {
				return err
			}
		}
	}
	return nil
}
