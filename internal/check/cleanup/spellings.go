package cleanup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// spellings finds where one file spells a name. It gives a second opinion, from the
// text, before a name is called unused. Most files never ask, so it is built on first use.
type spellings struct {
	file *ir.File
	// offsets are those of each identifier, in order.
	offsets map[string][]uint32
	// byStart are the file's nodes in the order in which they start.
	byStart []ir.Node
}

// within returns the offsets at which a name stands in a node.
func (s *spellings) within(scope ir.Node, name string) []uint32 {
	if s.offsets == nil {
		s.offsets = identifierOffsets(s.file.Source)
	}
	all := s.offsets[name]
	from, _ := slices.BinarySearch(all, scope.Span().Start)
	to, _ := slices.BinarySearch(all, scope.Span().End)
	return all[from:to]
}

// identifierOffsets differs from [words] in knowing JavaScript's $name and #name.
func identifierOffsets(source string) map[string][]uint32 {
	offsets := map[string][]uint32{}
	for end := 0; end < len(source); end++ {
		start := end
		for end < len(source) && (inWord(source[end]) || source[end] == '$') {
			end++
		}
		if end == start {
			continue
		}
		if start > 0 && source[start-1] == '#' {
			start--
		}
		offsets[source[start:end]] = append(offsets[source[start:end]], uint32(start))
	}
	return offsets
}

// usedElsewhere reports whether a name stands as code within scope, other than in
// the nodes that are ignored. Unless it is a member's, x.name does not count.
func (s *spellings) usedElsewhere(name string, scope ir.Node, ignored map[ir.Node]bool, member bool) bool {
	return slices.ContainsFunc(s.within(scope, name), func(at uint32) bool {
		before, comment := s.file.Source[:at], commentFrom(s.file, at+1)-1
		dotted := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
		if (comment >= 0 && at < s.file.Comments[comment].End) || (dotted && !member) {
			return false
		}
		innermost := s.nodeAt(at)
		for node := innermost; node.OK(); node = node.Parent() {
			if ignored[node] || node.Kind() == ir.Import {
				return false
			}
		}
		if innermost.Kind() == ir.Label { // a keyword or a key, which only in Go may be a variable
			return s.file.Language == ir.Go || member
		}
		return innermost.Kind() != ir.String && innermost.Kind() != ir.Imports
	})
}

// nodeAt returns the innermost node that holds an offset. Of two with one span it is
// the later, since JavaScript's {a} is a key and then a name.
func (s *spellings) nodeAt(offset uint32) ir.Node {
	if s.byStart == nil {
		for id := range s.file.Len() {
			s.byStart = append(s.byStart, s.file.Node(id))
		}
		slices.SortFunc(s.byStart, func(a, b ir.Node) int { return cmp.Or(cmp.Compare(a.Span().Start, b.Span().Start), a.ID()-b.ID()) })
	}
	after, _ := slices.BinarySearchFunc(s.byStart, offset+1, func(node ir.Node, start uint32) int { return cmp.Compare(node.Span().Start, start) })
	node := s.byStart[max(after-1, 0)]
	for node.Parent().OK() && node.Span().End <= offset {
		node = node.Parent()
	}
	return node
}
