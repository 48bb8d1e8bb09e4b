package ingest

import "strings"

// chunkBytes is about how much input a chunk holds.
const chunkBytes = 1 << 20

// Chunk is a run of the input that has been read but not parsed.
type Chunk struct {
	input *Input
	parts []part
	size  int
	bytes int64
}

// part is a run of records from one file, or the news that the file cannot be read.
type part struct {
	file   *file
	pieces []piece
	table  *table       // the header of a CSV file
	rows   *parquetRows // in place of pieces
	// converted is set if the text came through a decoder, which writes U+FFFD for invalid bytes.
	converted bool
	// problem follows the records. skipped, if set, is why the file is passed over.
	problem *Reject
	skipped string
	sharing sharing
	// size is the bytes held, and reached is how far into the stored file reading has come.
	size    int
	reached int64
}

// piece is the text of one record.
type piece struct {
	text string
	line int64
	// key is set for a member of a large JSON object.
	key     string
	problem *Reject
	list    int32
	among   company
}

// company is what the other values are, among which a piece stood.
type company uint8

const (
	amongRecords company = iota
	amongKeyed           // conversations under their ids
	amongOthers          // anything: only chat counts
)

func (c *Chunk) add(p part, progress int64) {
	const fileCost = 512 // Without it, a chunk could hold any number of empty files.
	c.parts = append(c.parts, p)
	c.size += p.size + fileCost
	c.bytes += progress
}

// continuesIn reports whether the chunk ends in the middle of a file that is one conversation.
func (c *Chunk) continuesIn(f *file) bool {
	return c.parts[len(c.parts)-1].file == f && f.head().oneConversation
}

// Parse reads the chunk's records. It may run for many chunks at once.
func (c Chunk) Parse() Batch {
	p := c.input.newParser()
	defer c.input.release(p)
	p.batch.Records = make([]Record, 0, c.recordCount())
	for i := range c.parts {
		p.readPart(&c.parts[i])
	}
	p.finishLoose()
	for reason, n := range p.total {
		p.countSkipped(skip(reason).String(), n)
	}
	compact(p.batch.Records, c.size)
	p.batch.Bytes = c.bytes
	return p.batch
}

func (c Chunk) recordCount() (count int) {
	for i := range c.parts {
		if count += len(c.parts[i].pieces); c.parts[i].rows != nil {
			count += c.parts[i].rows.count
		}
	}
	return min(count, 1<<15)
}

// compact copies the records' strings out of a chunk that is mostly other data, such as images,
// so that holding the records does not hold the chunk.
func compact(records []Record, chunkSize int) {
	if stringBytes(records) < chunkSize/8 {
		copyStrings(records)
	}
}

func stringBytes(records []Record) int {
	size := 0
	for i := range records {
		size += len(records[i].ID) + len(records[i].Title)
		for j := range records[i].Turns {
			turn := &records[i].Turns[j]
			size += len(turn.Speaker) + len(turn.Text) + len(turn.ID)
		}
	}
	return size
}

func copyStrings(records []Record) {
	var kept strings.Builder
	kept.Grow(stringBytes(records))
	move := func(strs ...*string) {
		for _, s := range strs {
			kept.WriteString(*s)
			*s = kept.String()[kept.Len()-len(*s):]
		}
	}
	for i := range records {
		move(&records[i].ID, &records[i].Title)
		for j := range records[i].Turns {
			turn := &records[i].Turns[j]
			move(&turn.Speaker, &turn.Text, &turn.ID)
		}
	}
}
