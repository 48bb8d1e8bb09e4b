package export

// Info describes an archive.
type Info struct {
	FormatVersion int `json:"format_version"`
	// Finished is false while a run is under way, and after one that was stopped.
	Finished bool `json:"finished"`
	// Run is the cursor that a feed of changes would end with.
	Run     uint32  `json:"run"`
	Options Options `json:"options"`
	Shard   string  `json:"shard,omitzero"`
	Counts
	Parts int `json:"parts"`
	// DiskBytes is the size of the files that the manifest lists.
	DiskBytes int64 `json:"disk_bytes"`
	Forgotten int   `json:"forgotten"`
	// RejectsFile lists what the last run rejected.
	RejectsFile string `json:"rejects_file,omitzero"`
}

// Info describes the archive.
func (a *Archive) Info() (Info, error) {
	return Read(a, func(v *View) (Info, error) {
		m := v.Manifest
		forgotten, err := ReadNote[Forgotten](v, ForgottenNote)
		info := Info{
			FormatVersion: m.Version, Finished: m.Finished && len(m.Leftovers(v.Dir)) == 0,
			Run: m.Run, Options: m.Options, Shard: m.Shard, Counts: m.Totals(), Parts: len(m.Parts),
			Forgotten: len(forgotten), RejectsFile: m.NotePath(v.Dir, RejectsNote),
		}
		for _, file := range m.Files {
			info.DiskBytes += file.Size
		}
		return info, err
	})
}
