package export

// Info describes an archive.
type Info struct {
	FormatVersion int `json:"format_version"`
	// Finished is false while a run is under way, and after one that was stopped.
	Finished bool    `json:"finished"`
	Options  Options `json:"options"`
	Shard    string  `json:"shard,omitzero"`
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
	return reading(a, func(v *View) (Info, error) {
		m := v.Manifest
		forgotten, err := v.Forgotten()
		info := Info{
			FormatVersion: m.Version, Finished: m.Finished && len(m.leftovers(v.dir)) == 0,
			Options: m.Options, Shard: m.Shard, Counts: m.Totals(), Parts: len(m.Parts),
			Forgotten: len(forgotten), RejectsFile: m.NotePath(v.dir, RejectsNote),
		}
		for _, file := range m.Files {
			info.DiskBytes += file.Size
		}
		return info, err
	})
}
