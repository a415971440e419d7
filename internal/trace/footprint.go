package trace

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/testrun"
)

// footprint is the code that some tests ran. It holds digests of statements and no line
// numbers, so it outlasts edits elsewhere in a file, and notices a statement put in their way.
type footprint struct {
	// Names are all that this code mentions.
	Names []string    `json:"names,omitempty"`
	Files []filePrint `json:"files,omitempty"`
	// AllCode, a digest of all the project's code, stands in where coverage told nothing.
	AllCode string `json:"all_code,omitempty"`
}

type filePrint struct {
	Path string `json:"path"`
	// Declared has a digest of the file's declarations of each of the footprint's names.
	Declared map[string]string `json:"declared,omitempty"`
	Ran      []statementPrint  `json:"ran,omitempty"`
	Faulty   bool              `json:"faulty,omitempty"`
}

type statementPrint struct {
	// Name is only for people.
	Name   string `json:"name,omitempty"`
	Digest string `json:"digest"`
	// Blocks has nil for each that was not entered.
	Blocks []*blockPrint `json:"blocks,omitempty"`
}

// blockPrint holds a block's statements as far as control got.
type blockPrint struct {
	Statements []statementPrint `json:"statements"`
	ToEnd      bool             `json:"to_end,omitempty"`
}

func (s *source) footprintOf(tests []*declaredTest, coverage map[string]testrun.Lines) footprint {
	names := map[string]bool{always: true}
	files := map[string]*filePrint{}
	for _, test := range tests {
		note(names, slices.Concat(test.Suites, mentions(test.Node, nil)))
	}
	ranCode := false
	for _, file := range s.filesInReach(tests, coverage) {
		files[file] = &filePrint{Path: file, Faulty: s.faulty(file)}
		if layout.IsTest(file) {
			continue
		}
		ranCode = ranCode || len(coverage[file].Covered) > 0
		files[file].Ran = newRecorder(coverage[file], names).declarations(s.declarations(file))
	}
	if !ranCode {
		return footprint{AllCode: s.allCode()}
	}
	s.followNames(slices.Collect(maps.Keys(files)), names)
	var marks footprint
	marks.Names = slices.Sorted(maps.Keys(names))
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if own := files[file]; len(own.declare(s.declarations(file), names))+len(own.Ran) > 0 {
			marks.Files = append(marks.Files, *own)
		}
	}
	return marks
}

// filesInReach returns the files that ran, and those whose declarations are in reach without coverage showing it.
func (s *source) filesInReach(tests []*declaredTest, coverage map[string]testrun.Lines) []string {
	var files []string
	for file, lines := range coverage {
		if len(lines.Covered) > 0 {
			files = append(files, file)
		}
	}
	for _, test := range tests {
		files = append(files, test.Path)
		for folder := test.Path; folder != "." && layout.Language(test.Path) == ir.Python; {
			folder = path.Dir(folder)
			files = append(files, path.Join(folder, "conftest.py"))
		}
	}
	for _, file := range slices.Clone(files) {
		language := layout.Language(file)
		siblings, _ := s.tree.Dir(path.Dir(file))
		for _, sibling := range siblings {
			shared := (language == ir.Go || language == ir.Java) && (layout.IsTest(file) || !layout.IsTest(sibling))
			helper := layout.IsTest(file) && layout.IsTest(sibling) && !layout.HoldsTests(sibling)
			if layout.Language(sibling) == language && (shared || helper) {
				files = append(files, sibling)
			}
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return layout.Language(file) == "" || !s.tree.Has(file) })
}

// followNames adds what the declarations of the names mention, until nothing is new.
func (s *source) followNames(files []string, names map[string]bool) {
	for known := 0; known < len(names); {
		known = len(names)
		for _, file := range files {
			for _, own := range s.declarations(file) {
				skip := isBlock
				if own.whole {
					skip = nil
				}
				if own.namedIn(names) {
					note(names, mentions(own.node, skip))
				}
			}
		}
	}
}

func (d declaration) namedIn(names map[string]bool) bool {
	return slices.ContainsFunc(d.names, func(name string) bool { return names[name] })
}

func note(names map[string]bool, more []string) {
	for _, name := range more {
		names[name] = true
	}
}

// declare sets and returns Declared.
func (f *filePrint) declare(declarations []declaration, names map[string]bool) map[string]string {
	f.Declared = map[string]string{}
	for _, own := range declarations {
		for _, name := range own.names {
			if names[name] {
				f.Declared[name] = digestOf(f.Declared[name], own.digest)
			}
		}
	}
	return f.Declared
}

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

// declarations returns the prints of those that have a block which ran.
func (r recorder) declarations(all []declaration) []statementPrint {
	var ran []statementPrint
	for _, own := range all {
		if own.node.Kind() == ir.Class || !slices.ContainsFunc(blocksOf(own.node), r.entered) {
			continue
		}
		recorded := r.statement(own.node)
		recorded.Name, recorded.Digest = cmp.Or(own.names...), own.digest
		ran = append(ran, recorded)
		if own.node.Kind() == ir.Func {
			note(r.names, append(own.names, own.node.Enclosing(ir.Class).Text()))
		}
	}
	return ran
}

func (r recorder) statement(node ir.Node) statementPrint {
	note(r.names, mentions(node, isBlock))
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

// locate returns where a footprint's code is now, and the first way in which it differs, if any.
func (s *source) locate(marks footprint) (code []Code, change string) {
	if marks.AllCode != "" && marks.AllCode != s.allCode() {
		return nil, "the code has changed, and no coverage tells which of it these tests run"
	}
	names := map[string]bool{}
	note(names, marks.Names)
	for _, file := range marks.Files {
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
			code = append(code, Code{file.Path, slices.Compact(slices.Sorted(slices.Values(m.lines)))})
		}
	}
	return code, change
}

// matcher compares one file's print with the file as it is.
type matcher struct {
	path   string
	lines  []int
	change string
}

func (m *matcher) file(before filePrint, declarations []declaration, names map[string]bool) {
	for _, recorded := range before.Ran {
		if index := slices.IndexFunc(declarations, func(own declaration) bool { return own.digest == recorded.Digest }); index >= 0 {
			m.statement(recorded, declarations[index].node)
		} else {
			m.differs(fmt.Sprintf("%s in %s has changed", recorded.Name, m.path))
		}
	}
	now := (&filePrint{}).declare(declarations, names)
	for _, own := range declarations {
		for _, name := range own.names {
			if now[name] != before.Declared[name] {
				m.differsAt(own.node)
			}
		}
		if own.node.Kind() == ir.Assign && own.namedIn(names) {
			m.take(own.node)
		}
	}
	if !maps.Equal(now, before.Declared) {
		m.differs("a declaration in " + m.path + " is gone")
	}
}

func (m *matcher) statement(recorded statementPrint, node ir.Node) {
	m.take(node)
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
			m.take(statement)
			return
		}
		m.statement(recorded.Statements[index], statement)
	}
	if len(statements) < len(recorded.Statements) {
		m.differsAt(block.Parent())
	}
}

// take adds the lines of a statement, without those of its blocks.
func (m *matcher) take(statement ir.Node) {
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
