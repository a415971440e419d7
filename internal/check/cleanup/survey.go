package cleanup

import (
	"path"
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// surveyed is what one file shows by itself.
type surveyed struct {
	facts     []byte
	leftovers []leftover
}

// leftover is a finding, with what to delete to mend it.
type leftover struct {
	finding.Finding
	// node is the statement or Import to delete. Without one, the finding's lines go.
	node ir.Node
	// keep says why it cannot be deleted safely, if so.
	keep string
}

// surveyor reads one source file.
type surveyor struct {
	sheet
	*conventions
	file     *ir.File
	bindings resolve.Bindings
	test     bool
	// script is set for JavaScript that is no module, whose names are global.
	script bool
	// listed is set if the module lists its public names, in __all__.
	listed bool
	// exports are the names in JavaScript's export lists.
	exports map[string]bool

	// defined says, for each name of a symbol or an import, how the file can spell it.
	defined map[string]spelling
	// spelled are the names among them that the file uses other than through a variable.
	spelled map[string]bool
	read    map[*resolve.Variable]bool
	// mentioned holds the keys of the file itself, and then those of each symbol.
	mentioned [][]key
	// owner is the index in mentioned of the code that is being read.
	owner    int
	declared []key
	imports  []ir.Node
	// evaluating are the functions, and the module, whose names may be reached by a string.
	evaluating map[ir.Node]bool
	jsx        bool
	leftovers  []leftover
}

func survey(pass *check.Pass, source *project.Source) surveyed {
	file := source.IR()
	switch {
	case layout.IsProse(source.Path):
		return surveyed{facts: (&sheet{references: referencesIn(source)}).encode()}
	case file == nil || len(file.Errors) > 0 || pathHas(path.Dir(source.Path), sampleFolders) || typesOnly(source.Path):
		return surveyed{facts: (&sheet{mentions: textMentions(source)}).encode()}
	}
	s := &surveyor{
		conventions: conventionsOf(file.Language), file: file, bindings: resolve.Of(pass.Project).Bindings(file),
		test: pass.Policy.IsTest(file.Path), script: file.Language == ir.JavaScript && !isModule(file),
		exports: map[string]bool{}, defined: map[string]spelling{}, spelled: map[string]bool{}, read: map[*resolve.Variable]bool{}, evaluating: map[ir.Node]bool{},
	}
	s.findSymbols()
	s.findMentions()
	s.findUnusedImports()
	s.findUnusedLocals()
	s.findCommentLeftovers()
	if !s.test {
		s.prints = printsOf(file, s.bindings)
	}
	s.mentions, s.declares = pack(s.mentioned[0]), pack(s.declared)
	for index, keys := range s.mentioned[1:] {
		s.symbols[index].mentions = pack(keys)
	}
	return surveyed{s.encode(), s.leftovers}
}

// typesOnly reports whether a file describes code that is elsewhere.
func typesOnly(file string) bool { return strs.HasSuffix(file, ".pyi", ".d.ts", ".d.mts", ".d.cts") }

func isModule(file *ir.File) bool {
	for item := range file.Root().Children() {
		if item.Kind() == ir.Imports || item.Kind() == ir.Export || item.Has(ir.Exported) {
			return true
		}
	}
	return strs.Contains(file.Source, "require(", "module.exports", "exports.") || strs.HasSuffix(file.Path, ".mjs", ".cjs", ".mts", ".cts")
}

// dataFiles hold no names of code.
const dataFiles strs.List = ".css .scss .less .svg .csv .tsv .po .pot .map .snap .log .jsonl .ndjson .sum .pem .diff .patch"

// besideGo are the files that can use a Go package's unexported names.
const besideGo strs.List = ".go .s .c .h .y .tmpl .templ .qtpl"

// textMentions takes each word of a file that is not read as code for a mention.
func textMentions(source *project.Source) packed {
	if dataFiles.HasSuffixOf(source.Path) || layout.IsLock(source.Path) {
		return nil
	}
	var keys []key
	seen, inPackage, own := newKeySet(256), besideGo.HasSuffixOf(source.Path), packageSpace(source.Path)
	for _, word := range words(source.Text().Source) {
		hash := hashOf(word)
		if k := inText.keyOf(hash); !seen.has(k) {
			seen.add(k)
			if keys = append(keys, k); inPackage {
				keys = append(keys, own.keyOf(hash))
			}
		}
	}
	return pack(keys)
}

// statementOf returns the statement that a node is a part of.
func statementOf(node ir.Node) ir.Node {
	for kind := node.Parent().Kind(); kind != ir.Block && kind != ir.Module && kind != ir.None; kind = node.Parent().Kind() {
		node = node.Parent()
	}
	return node
}

// marked reports whether a comment on or above a statement tells a linter to let it be.
func (s *surveyor) marked(statement ir.Node) bool {
	return slices.ContainsFunc(s.commentsOn(statement), func(comment ir.Span) bool {
		text := s.file.Slice(comment)
		return linterMarks.OccursIn(text) || strs.HasPrefix(text, "//go:linkname", "//export", "//go:wasm")
	})
}

// commentsOn returns the comments above a statement and on its first line, or on any line of an import.
func (s *surveyor) commentsOn(statement ir.Node) []ir.Span {
	last := statement.Span().Start
	if statement.Kind() == ir.Imports && s.file.Language != ir.Go {
		last = statement.Span().End - 1
	}
	return commentsWithin(s.file, ir.Span{Start: commentAbove(s.file, statement).Start, End: lineEnd(s.file, last)})
}

// offsetOfName returns where a definition's name stands.
func offsetOfName(node ir.Node, name string) int {
	start := node.Span().Start
	for child := range node.Children() {
		if role := child.Role(); role == ir.Decorator || role == ir.Receiver {
			start = max(start, child.Span().End)
		}
	}
	for offset := range occurrences(node.File().Source[start:node.Span().End], name) {
		return int(start) + offset
	}
	return int(node.Span().Start)
}
