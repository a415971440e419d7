package construct

import (
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeUnverified reports the reading of a token's claims without its signature. It counts
// for less where the call can only decode, as a client's may, and where the file also verifies.
func (s *scan) judgeUnverified(at site) {
	if !s.hasListedValue(at) {
		return
	}
	severity := at.rule.Severity
	if at.Is == nil {
		severity--
	}
	for _, call := range s.verifications() {
		if call.Contains(at.node) {
			continue
		}
		if isAlternative(at.node, call) {
			severity = finding.Medium
			break
		}
		if at.Is == nil || (bodyAround(at.node).Contains(call) && call.ID() > at.node.ID()) { // a peek, to choose the key
			s.reportAs(finding.Low, at.rule, at.node, "The token is read unverified here; trust only the claims of the call that verifies it.")
			return
		}
		severity = finding.Medium
	}
	s.reportAs(severity, at.rule, at.node, at.Say)
}

// isAlternative reports whether two nodes lie in different branches of one condition.
func isAlternative(a, b ir.Node) bool {
	for branch := a.Enclosing(ir.If, ir.Choice); branch.OK(); branch = branch.Enclosing(ir.If, ir.Choice) {
		then, otherwise := branch.Child(ir.Then), branch.Child(ir.Else)
		if otherwise.OK() && (then.Contains(a) && otherwise.Contains(b) || then.Contains(b) && otherwise.Contains(a)) {
			return true
		}
	}
	return false
}

func (s *scan) verifiesToken(call ir.Node) bool {
	if !strs.ContainsFold(call.Child(ir.Callee).Source(), "jwt", "jose") || strs.ContainsFold(call.Source(), "verify_signature", "unverified", "verify=") {
		return false
	}
	method := strs.PhraseOf(call.Child(ir.Callee).Text())
	return method.Has("verify require") || (method.Has("decode parse") && call.Count(ir.Arg) > 1 && s.file.Language != ir.JavaScript)
}
