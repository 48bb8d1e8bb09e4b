// Package table has what the Parquet files of an archive have in common.
package table

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	parquetzstd "github.com/parquet-go/parquet-go/compress/zstd"
)

// WriterOptions give a file that every common reader can read and filter. Strings are plain, because
// fastparquet and older Spark lack parquet-go's default encoding. Every column keeps its bounds:
// without them parquet-go writes empty ones, and Spark then passes over rows that match.
func WriterOptions() []parquet.WriterOption {
	return []parquet.WriterOption{
		parquet.DataPageVersion(1), // in pages of version 2, fastparquet fails on lists and misreads maps
		parquet.Compression(smallZstd{new(parquetzstd.Codec)}),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.WriteBufferSize(0),
		parquet.DataPageStatistics(false),
	}
}

// ListLength counts the values of the row that begins a run of repetition levels.
func ListLength(repetition []byte) int {
	if next := bytes.IndexByte(repetition[1:], 0); next >= 0 {
		return 1 + next
	}
	return len(repetition)
}

// smallZstd is parquet-go's zstd codec with a window to fit a row group, which saves 16 MB a writer.
type smallZstd struct{ *parquetzstd.Codec }

var zstdEncoders = sync.Pool{New: func() any {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(128<<10),
		zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true)) // the options are valid
	return encoder
}}

func (smallZstd) Encode(dst, src []byte) ([]byte, error) {
	encoder := zstdEncoders.Get().(*zstd.Encoder)
	defer zstdEncoders.Put(encoder)
	return encoder.EncodeAll(src, dst[:0]), nil
}
