package construct

import (
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeOrigin reports CORS that lets any origin in, by a wildcard or by echoing the request's.
func (s *scan) judgeOrigin(at site) {
	echoed := s.echoesOrigin(at.value) && !s.checksOrigin(at.node)
	if !echoed && (!s.hasListedValue(at) || (!at.value.OK() && hasHiddenOptions(at.node))) {
		return
	}
	// Browsers refuse credentials with a literal "*" in the header; libraries echo the origin instead.
	// Any site can give a sandboxed frame the origin "null".
	written, _ := s.Constant(at.value)
	s.reportOrigin(at, echoed || written.Text == "null" || !strings.EqualFold(at.name, "Access-Control-Allow-Origin"))
}

func (s *scan) reportOrigin(at site, echoed bool) {
	if echoed && !forDevelopment(at.node) && !isOptIn(at.node) && s.allowsCredentials(at.node) {
		s.report(at.rule, at.node, "Any origin may read responses, with the user's cookies.")
		return
	}
	s.reportAs(finding.Low, at.rule, at.node, "Any origin may read responses, which is right only for public data.")
}

func (s *scan) echoesOrigin(value ir.Node) bool {
	value = s.Origin(value)
	if value.Kind() == ir.Binary && value.Text() == "||" {
		value = value.Child(ir.Left)
	}
	return value.Kind() != ir.Name && strs.PhraseOf(nameOf(value)).EndsWith("origin") && strs.ContainsFold(value.Source(), "header", "meta", "req")
}

// checksOrigin reports whether the function tests the origin before it echoes it.
func (s *scan) checksOrigin(echo ir.Node) bool {
	return s.bodyHas(echo, "a test of the origin", func(node ir.Node) bool {
		return node.Kind() == ir.If && strs.ContainsFold(node.Child(ir.Test).Source(), "origin")
	})
}

func (s *scan) allowsCredentials(origin ir.Node) bool {
	return s.bodyHas(origin, "allowed credentials", func(node ir.Node) bool {
		key, value := settingAt(node)
		if key == "" && node.Kind() == ir.Call {
			key, value = node.Child(ir.Callee).Text(), node.Child(ir.Arg)
		}
		if !strs.PhraseOf(key).EndsWith("credentials") {
			return false
		}
		constant, _ := s.Constant(value)
		return strings.EqualFold(constant.Text, "true")
	})
}
