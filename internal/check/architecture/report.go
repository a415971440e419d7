package architecture

import (
	"strings"

	"github.com/lingflow/lingflow/internal/terminal"
)

// Report is what code can say of a change to its two reviews.
type Report struct {
	// ArchitectureTriggers and SecurityTriggers are why each review is due. Without one it is not.
	ArchitectureTriggers []Trigger `json:"architecture_triggers"`
	SecurityTriggers     []Trigger `json:"security_triggers"`
	// ThreatAreas are those of payments, authentication and data pipelines that the change touches.
	ThreatAreas []string `json:"threat_areas"`
	// Items are the eight of an architecture review.
	Items []Item `json:"items"`
	// DataFlow is a Mermaid chart, drawn only when the architecture review is due.
	DataFlow string `json:"data_flow,omitempty"`

	breaks int
}

// Trigger is one reason for a review.
type Trigger struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// Item is one question of the architecture review.
type Item struct {
	Name string `json:"name"`
	// Facts are what code could establish.
	Facts []string `json:"facts"`
	// NotReviewed is the part that takes a model or a person.
	NotReviewed string `json:"not_reviewed"`
}

// Items returns the eight items, with no facts.
func Items() []Item {
	return []Item{
		{Name: "data-flow", NotReviewed: "Does data take a sensible way from its entry to its store, with one owner at each step?"},
		{Name: "error-paths", NotReviewed: "What happens when each outside call or write fails, hangs or is repeated?"},
		{Name: "concurrent-state", NotReviewed: "Can two requests at once corrupt shared state, in memory or in the database?"},
		{Name: "compatibility", NotReviewed: "Do old clients, old data and the previous release still work, in format and in meaning?"},
		{Name: "observability", NotReviewed: "Would logs and metrics show a failure here, and what caused it?"},
		{Name: "test-matrix", NotReviewed: "Do the tests cover the normal, boundary, error and concurrent cases?"},
		{Name: "performance", NotReviewed: "Does it hold at a hundred times the data and the traffic?"},
		{Name: "dependencies", NotReviewed: "Is each new dependency needed, or would what the project has do?"},
	}
}

// Describe joins triggers into a clause.
func Describe(triggers []Trigger) string {
	details := make([]string, len(triggers))
	for index, trigger := range triggers {
		details[index] = trigger.Detail
	}
	return strings.Join(details, "; ")
}

// Summary implements check.Details.
func (r *Report) Summary() (lines []string) {
	if len(r.ArchitectureTriggers) > 0 {
		lines = append(lines, "architecture review is due, and not done: "+Describe(r.ArchitectureTriggers))
	}
	if len(r.SecurityTriggers) > 0 {
		lines = append(lines, "security review is due, and not done: "+Describe(r.SecurityTriggers))
	}
	if r.breaks > 0 {
		lines = append(lines, terminal.Count(r.breaks, "change")+" to routes, public names or columns may break their users")
	}
	return lines
}
