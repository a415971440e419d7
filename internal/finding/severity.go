package finding

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says how much a finding matters. Larger is worse.
type Severity uint8

// The severities. Low never stops a gate by itself.
const (
	Low Severity = iota
	Medium
	High
	Critical
)

var severityNames = []string{"low", "medium", "high", "critical"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText writes the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name, in any case.
func (s *Severity) UnmarshalText(text []byte) error {
	index := slices.Index(severityNames, strings.ToLower(string(text)))
	if index < 0 {
		return fmt.Errorf("%q is not a severity; choose from %s", text, strings.Join(severityNames, ", "))
	}
	*s = Severity(index)
	return nil
}
