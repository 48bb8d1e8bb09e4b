package secret

import (
	"maps"
	"strings"
)

// MaskFields masks the values of named fields, such as date_of_birth, each by itself. A field's name
// says what its value is, as a name in a turn does.
func MaskFields(kinds Kinds, fields map[string]string) map[string]string {
	masked := maps.Clone(fields)
	for name, value := range masked {
		lead := strings.NewReplacer("_", " ", ".", " ", "-", " ").Replace(name) + ": "
		rest, kept := strings.CutPrefix((&Detector{Kinds: kinds}).Mask(lead+value), lead)
		if !kept {
			rest = (&Detector{Kinds: kinds}).Mask(value)
		}
		masked[name] = rest
	}
	return masked
}

// MaskAside masks a text that goes with the conversation and is no turn of it, such as its title.
// It answers no request and makes none, but a value found in one is known in the other.
func (d *Detector) MaskAside(s string) string {
	aside := Detector{Kinds: d.Kinds, known: d.known}
	masked := aside.Mask(s)
	d.known = aside.known
	return masked
}
