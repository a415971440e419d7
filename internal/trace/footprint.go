package trace

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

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
	// Quiet are the files in reach that declared none of the names.
	Quiet []string `json:"quiet,omitempty"`
	// Data has a digest of each file that is not code, and that the code names.
	Data map[string]string `json:"data,omitempty"`
	// AllCode, a digest of all the project's code, stands in where coverage told nothing, or not all.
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
	reach := s.filesInReach(tests, coverage)
	s.followNames(slices.DeleteFunc(slices.Clone(reach), func(file string) bool { return !layout.IsTest(file) }), names)
	var marks footprint
	if startsProcess(names) {
		marks.AllCode = s.allCode()
	}
	ranCode := false
	for _, file := range reach {
		files[file] = &filePrint{Path: file, Faulty: s.faulty(file)}
		if layout.IsTest(file) {
			continue
		}
		ranCode = ranCode || len(coverage[file].Covered) > 0
		files[file].Ran = newRecorder(coverage[file], names).declarations(s.declarations(file))
	}
	s.followNames(reach, names)
	if marks.Data = s.dataNamed(reach, names); !ranCode {
		return footprint{AllCode: s.allCode(), Data: marks.Data}
	}
	marks.Names = slices.Sorted(maps.Keys(names))
	for _, file := range reach {
		if own := files[file]; len(own.declare(s.declarations(file), names))+len(own.Ran) > 0 {
			marks.Files = append(marks.Files, *own)
		} else {
			marks.Quiet = append(marks.Quiet, file)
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
	}
	return s.around(files)
}

// around returns some files, and those that take effect with them.
func (s *source) around(files []string) []string {
	for _, file := range slices.Clone(files) {
		for folder := file; folder != "." && layout.HoldsTests(file) && layout.Language(file) == ir.Python; {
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
	files = append(files, s.importedBy(files)...)
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return layout.Language(file) == "" || !s.tree.Has(file) })
}

// importedBy returns what Go and Java files may import from the project. There a
// constant or a type is used without any line of its file running.
func (s *source) importedBy(files []string) []string {
	packages := map[string]bool{}
	for _, file := range files {
		separator := map[ir.Language]string{ir.Go: "/", ir.Java: "."}[layout.Language(file)]
		if separator == "" {
			continue
		}
		for imported := range s.project.Source(file).IR().Root().Find(ir.Import) {
			packages[imported.Text()[strings.LastIndex(imported.Text(), separator)+1:]] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		compiled := layout.Language(file) == ir.Go || layout.Language(file) == ir.Java
		named := packages[path.Base(path.Dir(file))] || packages[strings.TrimSuffix(path.Base(file), ".java")]
		return !compiled || !named || layout.HoldsTests(file) || layout.IsVendored(file)
	})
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
					if own.counted.OK() {
						note(names, mentions(own.counted, nil))
					}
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
