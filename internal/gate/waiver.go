package gate

import "github.com/lingflow/lingflow/internal/finding"

// KeyOfFinding identifies the code that a finding is about, as a review id does.
// A run lets a person waive findings one at a time, for as long as it stays the same.
func (s *Subject) KeyOfFinding(f finding.Finding) string {
	return digest(s.contentOfFindings([]finding.Finding{f})...)
}

// KeyOfItem is [Subject.KeyOfFinding] for what a gate holds against a whole file.
func (s *Subject) KeyOfItem(item finding.Unchecked) string {
	return digest(append(s.contentOf(item.Path), item.Reason)...)
}
