package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
)

// locate returns where a footprint's code is now, and the first way in which it differs, if any.
func (s *source) locate(prints footprint) (code []Code, change string) {
	if prints.AllCode != "" && prints.AllCode != s.allCode() {
		change = "the code has changed, and no coverage tells which of it these tests run"
	}
	names := map[string]bool{}
	addAll(names, prints.Names)
	for _, file := range prints.Files {
		m := matcher{path: file.Path}
		switch {
		case !s.tree.Has(file.Path):
			m.change = file.Path + " is gone"
		case s.faulty(file.Path) && !file.Faulty:
			m.change = file.Path + " has a syntax error"
		default:
			m.file(file, s.declarations(file.Path), names)
		}
		if change = cmp.Or(change, m.change); len(m.lines) > 0 && !layout.IsTest(file.Path) {
			code = append(code, Code{file.Path, lists.Union(m.lines)})
		}
	}
	return code, cmp.Or(change, s.uncoveredChange(prints, names))
}

// matcher compares one file's print with the file as it is.
type matcher struct {
	path   string
	lines  []int
	change string
}

func (m *matcher) file(before filePrint, declarations []declaration, names map[string]bool) {
	byDigest := map[string][]ir.Node{}
	for _, decl := range declarations {
		byDigest[decl.digest] = append(byDigest[decl.digest], decl.node)
	}
	for _, recorded := range before.Ran {
		if alike := byDigest[recorded.Digest]; recorded.Nth < uint(len(alike)) {
			m.statement(recorded, alike[recorded.Nth])
		} else {
			m.differs(fmt.Sprintf("%s in %s has changed", recorded.Name, m.path))
		}
	}
	now := digestsByName(declarations, names)
	for _, decl := range declarations {
		for _, name := range decl.names {
			if now[name] != before.Declared[name] {
				m.differsAt(decl.node)
			}
		}
		if decl.node.Kind() == ir.Assign && decl.namedIn(names) {
			m.addLines(decl.node)
		}
	}
	if !maps.Equal(now, before.Declared) {
		m.differs("a declaration in " + m.path + " is gone")
	}
}

func (m *matcher) statement(recorded statementPrint, node ir.Node) {
	m.addLines(node)
	for index, block := range blocksOf(node) {
		if index < len(recorded.Blocks) && recorded.Blocks[index] != nil {
			m.block(recorded.Blocks[index], block)
		}
	}
}

func (m *matcher) block(recorded *blockPrint, block ir.Node) {
	statements := slices.Collect(block.Each(ir.Item))
	for index, statement := range statements {
		if index >= len(recorded.Statements) && !recorded.ToEnd {
			break
		}
		if index >= len(recorded.Statements) || recorded.Statements[index].Digest != digestOf(headOf(statement)) {
			m.differsAt(statement)
			m.addLines(statement)
			return
		}
		m.statement(recorded.Statements[index], statement)
	}
	if len(statements) < len(recorded.Statements) {
		m.differsAt(block.Parent())
	}
}

// addLines adds the lines of a statement, without those of its blocks.
func (m *matcher) addLines(statement ir.Node) {
	statement.Walk(func(node ir.Node) bool {
		if isBlock(node) || node.Role() == ir.Doc {
			return false
		}
		m.lines = append(m.lines, node.Line())
		return true
	})
}

func (m *matcher) differs(how string) { m.change = cmp.Or(m.change, how) }

func (m *matcher) differsAt(node ir.Node) {
	m.differs(fmt.Sprintf("%s:%d has changed", m.path, node.Line()))
}
