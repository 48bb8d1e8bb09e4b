package replies

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/internal/disk"
)

var errDamaged = errors.New("its checksum does not match")

// namesIn lists the wanted names of a folder, in order. A missing folder has none.
func namesIn(dir string, wanted func(name string) bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if wanted(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func seal(data []byte) []byte {
	return fmt.Appendf(nil, `{"sha256":%q,"data":%s}`+"\n", digest(data), data)
}

func writeSealed[T any](files disk.FS, path string, value T) error {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return err
	}
	if err := files.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	return files.WriteFile(path, seal(data))
}

func readSealed[T any](path string) (value T, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	var file struct {
		Data jsontext.Value `json:"data"`
	}
	if json.Unmarshal(content, &file, jsontext.AllowDuplicateNames(true)) != nil || !bytes.Equal(content, seal(file.Data)) {
		return value, fmt.Errorf("%s: %w", path, errDamaged)
	}
	return value, json.Unmarshal(file.Data, &value, jsontext.AllowDuplicateNames(true))
}

// Verify gives the paths of the files under dir that fail their checksums.
func Verify(dir string) (damaged []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, disk.TempSuffix) {
			_, err = readSealed[struct{}](path)
		}
		if errors.Is(err, errDamaged) {
			damaged = append(damaged, path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	return damaged, err
}
