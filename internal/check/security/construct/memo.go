package construct

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// question is one that many nodes of a file ask of the same function, or of the file itself.
type question struct {
	subject ir.Node
	topic   string
}

// remember works out an answer once, so that a rule's cost is not its sites times their surroundings.
func remember[T any](s *scan, subject ir.Node, topic string, answer func() T) T {
	known, asked := s.answers[question{subject, topic}]
	if !asked {
		known = answer()
		s.answers[question{subject, topic}] = known
	}
	return known.(T)
}

// fileMentions reports whether the file has one of some fragments, in any case.
func (s *scan) fileMentions(fragments strs.List) bool {
	return s.mentions(s.file, fragments)
}

// mentions does so for any file.
func (s *scan) mentions(file *ir.File, fragments strs.List) bool {
	return remember(s, file.Root(), string(fragments), func() bool { return fragments.OccursInFold(file.Whole()) })
}

// bodyMentions does so for the function around a node.
func (s *scan) bodyMentions(node ir.Node, fragments strs.List) bool {
	return s.sourceMentions(bodyAround(node), fragments)
}

// sourceMentions does so for a node itself.
func (s *scan) sourceMentions(code ir.Node, fragments strs.List) bool {
	return remember(s, code, string(fragments), func() bool { return fragments.OccursInFold(code.Source()) })
}

// bodySpells is bodyMentions for texts whose case and spaces matter.
func (s *scan) bodySpells(node ir.Node, texts ...string) bool {
	body := bodyAround(node)
	return remember(s, body, "spells "+strings.Join(texts, "|"), func() bool { return strs.Contains(body.Source(), texts...) })
}

// codeMentions reports whether the names and calls within a node have one of some fragments.
func (s *scan) codeMentions(code ir.Node, fragments strs.List) bool {
	return remember(s, code, "code with "+string(fragments), func() bool { return fragments.OccursInFold(codeText(code)) })
}

// has reports whether a node within some code passes the test that a topic names.
func (s *scan) has(code ir.Node, topic string, test func(ir.Node) bool) bool {
	return remember(s, code, topic, func() bool { return code.Any(test) })
}

// bodyHas does so for the function around a node.
func (s *scan) bodyHas(node ir.Node, topic string, test func(ir.Node) bool) bool {
	return s.has(bodyAround(node), topic, test)
}

// nodesBy indexes a file's nodes of a kind by the key that a topic names.
func (s *scan) nodesBy(file *ir.File, kind ir.Kind, topic string, keyOf func(ir.Node) string) map[string][]ir.Node {
	return remember(s, file.Root(), topic, func() map[string][]ir.Node {
		byKey := map[string][]ir.Node{}
		for node := range file.Root().Find(kind) {
			if key := keyOf(node); key != "" {
				byKey[key] = append(byKey[key], node)
			}
		}
		return byKey
	})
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
