package container

import (
	"path"
	"path/filepath"
	"strings"

	"dogear/ingest/internal/value"
)

// chatExtensions are read wherever they are found.
const chatExtensions = "json jsonl ndjson jsonlines csv tsv tab psv parquet pq parq zip"

// extensionOf gives a file's extension in lower case, without the dot or that of its compression.
func extensionOf(name string) string {
	name = strings.ToLower(path.Base(filepath.ToSlash(name)))
	for value.In(".gz .gzip .zst .zstd .bz2", path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

func mayHoldChat(name string) bool {
	extension := extensionOf(name)
	return value.In(chatExtensions, extension) || isVague(extension)
}

// isVague reports an extension that says nothing, as in part-00000, chat.log or chats.jsonl.1.
// In a folder, such a file is read if it starts like chat.
func isVague(extension string) bool {
	return extension == "" || extension == "txt" || extension == "log" || value.AllDigits(extension[:1]) && strings.Trim(extension, "0123456789-_") == ""
}

// separateIDs gives files that have the same path below their inputs their full names as ids.
func separateIDs(files []*File) {
	count := make(map[string]int, len(files))
	for _, f := range files {
		count[f.ID]++
	}
	for _, f := range files {
		if f.ID != "" && count[f.ID] > 1 {
			f.ID = filepath.ToSlash(filepath.Clean(f.Path))
		}
	}
}
