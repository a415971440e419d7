package finding

import "github.com/lingflow/lingflow/internal/ir"

// Rule is one kind of finding. Declare rules as package-level literals, which
// cost nothing at start-up.
type Rule struct {
	ID       string // stable, in kebab case
	Title    string
	Severity Severity // the default; a finding may differ
	CWE      []int
	Why      string // why it matters, in a sentence
	Fix      string // what to do, in a sentence
}

// At reports the rule on a node.
func (r *Rule) At(node ir.Node, message string) Finding {
	found := r.In(At(node), message)
	found.Scope = ScopeOf(node)
	return found
}

// In reports the rule at a place.
func (r *Rule) In(place Place, message string) Finding {
	return Finding{Rule: r.ID, Severity: r.Severity, CWE: r.CWE, Place: place, Message: message}
}
