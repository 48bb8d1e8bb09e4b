package ingest

import "strconv"

// Record is what one line, row or array element of the input says about a conversation.
// A record with neither a turn nor a note is counted as skipped and never becomes a Record.
type Record struct {
	// ID is the source's id of the ticket or conversation.
	ID string
	// Owner has the record's value for each field of Options.GroupBy. One that is missing
	// is empty, and Owner is nil if all are.
	Owner []string
	// Title is the subject, and Attributes has the fields of Options.Keep that have a value.
	Title      string
	Attributes map[string]string
	// Notes are the internal notes that were skipped. One may be a turn that was stored while it was
	// public. A note with only an ID says that the message with that id has been made private.
	Notes []Turn
	// Row is set when Turns is a piece of the conversation (one message, or one prompt with its
	// response) that joins other rows. Otherwise Turns is the conversation, or ticket, from its start.
	Row   bool
	Turns []Turn
	Place Place
}

// Place is where a record stands in the input.
type Place struct {
	// File is the path as the user would write it, such as "logs/a.jsonl" or "export.zip/a.json".
	File string
	// Line counts from 1: lines in a text file, rows in Parquet. Zero means the whole file.
	Line int64
}

// String gives "file:line".
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.FormatInt(p.Line, 10)
}

// Reject is a record, or a whole file, that could not be read. It never quotes chat text or an id,
// because rejects are kept in the archive.
type Reject struct {
	Place Place
	// Reason is a short fixed phrase to count by, such as "invalid JSON".
	Reason string
	// Detail gives the cause and the remedy.
	Detail string
}

// String gives the place, the reason and the detail on one line.
func (r Reject) String() string {
	if r.Detail == "" {
		return r.Place.String() + ": " + r.Reason
	}
	return r.Place.String() + ": " + r.Reason + ": " + r.Detail
}

// Batch is the outcome of parsing one chunk of input, in input order.
type Batch struct {
	Records []Record
	Rejects []Reject
	// Read counts the records read, whether kept, skipped or rejected.
	Read int
	// Skipped counts the records, turns and files left out on purpose, by reason.
	Skipped map[string]int
	// SkippedFiles names the files passed over: companions of an export, and files of other types.
	SkippedFiles []string
	// Bytes is this chunk's share of Input.Size, for showing progress.
	Bytes int64
}
