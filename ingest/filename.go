package ingest

import (
	"path"
	"path/filepath"
	"strings"
)

// chatExtensions are read wherever they are found.
const chatExtensions = "json jsonl ndjson jsonlines csv tsv tab psv parquet pq parq zip"

// extensionOf gives a file's extension in lower case, without the dot or that of its compression.
func extensionOf(name string) string {
	name = strings.ToLower(path.Base(filepath.ToSlash(name)))
	for hasWord(".gz .gzip .zst .zstd .bz2", path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

func mayHoldChat(name string) bool {
	extension := extensionOf(name)
	return hasWord(chatExtensions, extension) || isVague(extension)
}

// isVague reports an extension that says nothing, as in part-00000, chat.log or chats.jsonl.1.
// In a folder, such a file is read if it starts like chat.
func isVague(extension string) bool {
	return extension == "" || extension == "txt" || extension == "log" || isDigit(extension[0]) && strings.Trim(extension, "0123456789-_") == ""
}

// markCompanions passes over the files that come with an export and hold no conversations.
// Some of them look like rows, so beside conversations.json their names alone decide.
func markCompanions(files []*file) {
	const names = "user users user_settings message_feedback model_comparisons shared_conversations projects memories " +
		"sora shopping group_chats export_manifest library_files conversation_asset_file_names " +
		"dataset_info dataset_infos dataset_dict state channels integration_logs organizations groups sessions-index"
	exports := map[string]bool{}
	for _, f := range files {
		if base := strings.ToLower(filepath.Base(f.name)); strings.HasPrefix(base, "conversations") && extensionOf(base) == "json" {
			exports[filepath.Dir(f.name)] = true
		}
	}
	for _, f := range files {
		folder := filepath.Dir(f.name)
		stem, isJSON := strings.CutSuffix(strings.ToLower(filepath.Base(f.name)), ".json")
		known := isJSON && (hasWord(names, stem) || strings.HasSuffix(stem, ".meta")) ||
			exports[folder] && (strings.HasPrefix(stem, "file-") || strings.HasPrefix(stem, "file_")) || // ChatGPT's uploads
			exports[filepath.Dir(folder)] && hasWord("projects textdocs", filepath.Base(folder))
		if !known || len(files) == 1 || f.skipped != "" || f.problem != nil {
			continue
		}
		if head := f.head(); head.wholes == 0 && (head.messages == 0 || exports[folder]) {
			f.skipped = companion
		}
	}
}

// separateIDs gives files that have the same path below their inputs their full names as ids.
func separateIDs(files []*file) {
	count := make(map[string]int, len(files))
	for _, f := range files {
		count[f.id]++
	}
	for _, f := range files {
		if f.id != "" && count[f.id] > 1 {
			f.id = filepath.ToSlash(filepath.Clean(f.name))
		}
	}
}
