package text

import "dogear/internal/text/secret"

type (
	// Detector finds and masks secrets and contact details; see [secret.Detector].
	Detector = secret.Detector
	// Kinds selects what a Detector reports.
	Kinds = secret.Kinds
	// Span is one finding of a Detector.
	Span = secret.Span
)

// The kinds that a Detector can report.
const (
	Secrets  = secret.Secrets
	Contacts = secret.Contacts
)
