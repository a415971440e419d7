package trace

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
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
	// Beyond are the files just out of reach that would otherwise pass for new in it.
	Beyond []string `json:"beyond,omitempty"`
	// Data has a digest of each file that the code names, and that coverage cannot tell of.
	Data map[string]string `json:"data,omitempty"`
	// AllCode, a digest of all the project's code, stands in where coverage told nothing, or not all.
	AllCode string `json:"all_code,omitempty"`
}

func (f footprint) paths() []string {
	return lists.Map(f.Files, func(file filePrint) string { return file.Path })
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
	// Nth counts the earlier declarations with the same digest, as two that open with "try:" have.
	Nth uint `json:"nth,omitempty"`
	// Blocks has nil for each that was not entered.
	Blocks []*blockPrint `json:"blocks,omitempty"`
}

// blockPrint holds a block's statements as far as control got.
type blockPrint struct {
	Statements []statementPrint `json:"statements"`
	ToEnd      bool             `json:"to_end,omitempty"`
}

// footprintOf records what some tests ran, given their coverage.
func (s *source) footprintOf(tests []*declaredTest, coverage map[string]testrun.Lines) footprint {
	names := map[string]bool{always: true}
	for _, test := range tests {
		note(names, slices.Concat(test.Suites, mentions(test.Node, nil), []string{nameOfTest(test.Test)}))
	}
	reach := s.filesInReach(tests, coverage)
	s.followNames(lists.Filter(reach, layout.IsTest), names)
	var marks footprint
	if startsProcess(names) {
		marks.AllCode = s.allCode()
	}
	ran := s.record(reach, coverage, names)
	marks.Data = s.dataNamed(reach, names)
	if !slices.ContainsFunc(reach, func(file string) bool { return !layout.IsTest(file) && len(coverage[file].Covered) > 0 }) {
		return footprint{AllCode: s.allCode(), Data: marks.Data}
	}
	marks.Names = slices.Sorted(maps.Keys(names))
	for _, file := range reach {
		if declared := digestsByName(s.declarations(file), names); len(declared)+len(ran[file]) > 0 {
			marks.Files = append(marks.Files, filePrint{Path: file, Declared: declared, Ran: ran[file], Faulty: s.faulty(file)})
		} else {
			marks.Quiet = append(marks.Quiet, file)
		}
	}
	marks.Beyond = s.newcomers(marks, names)
	return marks
}

// record returns the statements that ran in each file, and adds the names that they lead to.
// A new name can bring in a function that coverage leaves out, so it goes on until there is none.
func (s *source) record(reach []string, coverage map[string]testrun.Lines, names map[string]bool) map[string][]statementPrint {
	ran := map[string][]statementPrint{}
	for known := 0; known < len(names); {
		known = len(names)
		for _, file := range reach {
			if !layout.IsTest(file) {
				ran[file] = newRecorder(coverage[file], names).declarations(s.declarations(file))
			}
		}
		s.followNames(reach, names)
	}
	return ran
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
	files = s.around(files)
	return lists.Union(files, s.omitted(files, coverage))
}

// omitted returns the Python and JavaScript files that some files may import, and that coverage leaves out.
func (s *source) omitted(files []string, coverage map[string]testrun.Lines) []string {
	modules := map[string]bool{}
	for _, file := range lists.Filter(files, isScript) {
		note(modules, modulesOf(s.project.Source(file).IR()))
	}
	return lists.Filter(s.files, func(file string) bool {
		return modules[stemOf(file)] && isScript(file) && len(coverage[file].Covered)+len(coverage[file].Missed) == 0 &&
			!layout.IsTest(file) && !layout.IsVendored(file) && !testrun.IsInstalled(file)
	})
}

// modulesOf returns the names, without folder or extension, of the files that a file may import.
func modulesOf(file *ir.File) (stems []string) {
	file.Root().Walk(func(node ir.Node) bool {
		switch {
		case node.Kind() == ir.Import && file.Language == ir.Python:
			stems = append(stems, ir.LastPart(node.Text()), node.Child(ir.Key).Text())
		case node.Kind() == ir.Import, node.Kind() == ir.String && node.Parent().Child(ir.Callee).Text() == "require":
			stems = append(stems, path.Base(node.Text()), stemOf(node.Text()))
		}
		return true
	})
	return stems
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func isScript(file string) bool {
	return layout.Language(file) == ir.Python || layout.Language(file) == ir.JavaScript
}

// around returns some files, and those that take effect with them.
func (s *source) around(files []string) []string {
	for _, file := range slices.Clone(files) {
		if layout.HoldsTests(file) && layout.Language(file) == ir.Python {
			for _, folder := range layout.Upwards(path.Dir(file)) {
				files = append(files, path.Join(folder, "conftest.py"))
			}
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
	return lists.Filter(lists.Union(files, s.importedBy(files)), func(file string) bool { return layout.Language(file) != "" && s.tree.Has(file) })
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
	return lists.Filter(s.files, func(file string) bool {
		compiled := layout.Language(file) == ir.Go || layout.Language(file) == ir.Java
		named := packages[path.Base(path.Dir(file))] || packages[strings.TrimSuffix(path.Base(file), ".java")]
		return compiled && named && !layout.HoldsTests(file) && !layout.IsVendored(file)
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

// digestsByName returns, for each of the names that is declared, a digest of its declarations.
func digestsByName(declarations []declaration, names map[string]bool) map[string]string {
	digests := map[string]string{}
	for _, own := range declarations {
		for _, name := range own.names {
			if names[name] {
				digests[name] = digestOf(digests[name], own.digest)
			}
		}
	}
	return digests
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

// declarations returns the prints of those that ran, or may have.
func (r recorder) declarations(all []declaration) []statementPrint {
	var ran []statementPrint
	seen := map[string]uint{}
	for _, own := range all {
		nth := seen[own.digest]
		seen[own.digest]++
		if !r.mayHaveRun(own) {
			continue
		}
		recorded := r.statement(own.node)
		recorded.Name, recorded.Digest, recorded.Nth = cmp.Or(own.names...), own.digest, nth
		ran = append(ran, recorded)
		if own.node.Kind() == ir.Func {
			note(r.names, append(own.names, own.node.Enclosing(ir.Class).Text()))
		}
	}
	return ran
}

// mayHaveRun reports whether a block of a declaration ran. Where coverage knows none
// of its lines, as under "pragma: no cover", it is enough that its name is mentioned.
func (r recorder) mayHaveRun(own declaration) bool {
	if own.node.Kind() == ir.Class {
		return false
	}
	empty, anyMeasured := true, false
	for _, block := range blocksOf(own.node) {
		for statement := range block.Each(ir.Item) {
			hit, measured := r.ran(statement)
			if hit {
				return true
			}
			empty, anyMeasured = false, anyMeasured || measured
		}
	}
	return !empty && !anyMeasured && own.namedIn(r.names)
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
