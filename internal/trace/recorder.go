package trace

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testrun"
)

// recorder turns one file's coverage into prints, and notes the names that they mention.
type recorder struct {
	hits  map[int]bool
	names map[string]bool
}

func newRecorder(lines testrun.Lines, names map[string]bool) recorder {
	r := recorder{map[int]bool{}, names}
	for _, line := range lines.Missed {
		r.hits[line] = false
	}
	for _, line := range lines.Covered {
		r.hits[line] = true
	}
	return r
}

// declarations returns the prints of those that ran, or may have.
func (r recorder) declarations(all []declaration) []statementPrint {
	var ran []statementPrint
	seen := map[string]uint{}
	for _, decl := range all {
		nth := seen[decl.digest]
		seen[decl.digest]++
		if !r.mayHaveRun(decl) {
			continue
		}
		recorded := r.statement(decl.node)
		recorded.Name, recorded.Digest, recorded.Nth = cmp.Or(decl.names...), decl.digest, nth
		ran = append(ran, recorded)
		if decl.node.Kind() == ir.Func {
			addAll(r.names, append(decl.names, decl.node.Enclosing(ir.Class).Text()))
		}
	}
	return ran
}

// mayHaveRun reports whether a block of a declaration ran. Where coverage knows none
// of its lines, as under "pragma: no cover", it is enough that its name is mentioned.
func (r recorder) mayHaveRun(decl declaration) bool {
	if decl.node.Kind() == ir.Class {
		return false
	}
	empty, anyMeasured := true, false
	for _, block := range blocksOf(decl.node) {
		for statement := range block.Each(ir.Item) {
			hit, measured := r.ran(statement)
			if hit {
				return true
			}
			empty, anyMeasured = false, anyMeasured || measured
		}
	}
	neverRuns := strs.Contains(decl.node.Child(ir.Test).Source(), "TYPE_CHECKING", "__main__")
	return !empty && !anyMeasured && !neverRuns && decl.namedIn(r.names)
}

func (r recorder) statement(node ir.Node) statementPrint {
	addAll(r.names, namesIn(node, isBlock))
	recorded := statementPrint{Digest: digestOf(headOf(node))}
	for _, block := range blocksOf(node) {
		recorded.Blocks = append(recorded.Blocks, r.block(block))
	}
	return recorded
}

func (r recorder) block(block ir.Node) *blockPrint {
	statements, reached := slices.Collect(block.Each(ir.Item)), 0
	for index, statement := range statements {
		if hit, measured := r.ran(statement); hit || (!measured && reached == index) {
			reached = index + 1
		}
	}
	recorded := &blockPrint{ToEnd: reached == len(statements)}
	if !recorded.ToEnd && !r.entered(block) {
		return nil
	}
	for _, statement := range statements[:reached] {
		recorded.Statements = append(recorded.Statements, r.statement(statement))
	}
	return recorded
}

func (r recorder) entered(block ir.Node) bool {
	for statement := range block.Each(ir.Item) {
		if hit, _ := r.ran(statement); hit {
			return true
		}
	}
	return false
}

// ran goes by a statement's first line that coverage knows.
func (r recorder) ran(statement ir.Node) (hit, measured bool) {
	last := statement.File().LineOf(max(statement.Span().End, 1) - 1)
	for line := statement.Line(); line <= last && !measured; line++ {
		hit, measured = r.hits[line]
	}
	return hit, measured
}
