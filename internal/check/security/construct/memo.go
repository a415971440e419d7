package construct

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// question is one that many nodes of a file ask of the same function, or of the file itself.
type question struct {
	subject ir.Node
	topic   string
}

// remember works out an answer once, so that a rule's cost is not its sites times their surroundings.
func (s *scan) remember(subject ir.Node, topic string, answer func() bool) bool {
	known, asked := s.answers[question{subject, topic}]
	if !asked {
		known = answer()
		s.answers[question{subject, topic}] = known
	}
	return known
}

// fileMentions reports whether the file has one of some fragments, in any case.
func (s *scan) fileMentions(fragments strs.List) bool {
	return s.remember(s.file.Root(), string(fragments), func() bool { return fragments.OccursInFold(s.file.Source) })
}

// bodyMentions does so for the function around a node.
func (s *scan) bodyMentions(node ir.Node, fragments strs.List) bool {
	body := bodyAround(node)
	return s.remember(body, string(fragments), func() bool { return fragments.OccursInFold(body.Source()) })
}

// bodyHas reports whether a node of the function around another passes the test that a topic names.
func (s *scan) bodyHas(node ir.Node, topic string, test func(ir.Node) bool) bool {
	body := bodyAround(node)
	return s.remember(body, topic, func() bool { return body.Any(test) })
}

func memoised(test func(ir.Node) bool) func(ir.Node) bool {
	known := map[ir.Node]bool{}
	return func(node ir.Node) bool {
		answer, asked := known[node]
		if !asked {
			answer = test(node)
			known[node] = answer
		}
		return answer
	}
}
