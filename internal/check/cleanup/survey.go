package cleanup

import (
	"path"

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
	summary
	*conventions
	file      *ir.File
	bindings  resolve.Bindings
	spellings spellings
	test      bool
	// script is set for JavaScript that is no module, whose names are global.
	script bool
	// hasAllList is set if the module lists its public names, in __all__.
	hasAllList bool
	// exports are the names in JavaScript's export lists.
	exports map[string]bool
	// beforeIota are the Go constants whose removal would change the value of a later one.
	beforeIota map[ir.Node]bool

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
	switch {
	case layout.IsProse(source.Path):
		return surveyed{facts: (&summary{references: referencesIn(source)}).encode()}
	case pathHas(path.Dir(source.Path), sampleFolders) || typesOnly(source.Path) || source.IR() == nil || len(source.IR().Errors) > 0:
		return surveyed{facts: (&summary{mentions: textMentions(source)}).encode()}
	}
	file := source.IR()
	s := &surveyor{
		conventions: conventionsOf(file.Language), file: file, spellings: spellings{file: file}, bindings: resolve.Of(pass.Project).Bindings(file),
		test: pass.Policy.IsTest(file.Path), script: file.Language == ir.JavaScript && !isModule(file),
		exports: map[string]bool{}, defined: map[string]spelling{}, spelled: map[string]bool{}, read: map[*resolve.Variable]bool{}, evaluating: map[ir.Node]bool{},
	}
	s.findSymbols()
	s.findMentions()
	s.findUnusedImports()
	s.findUnusedLocals()
	s.findCommentLeftovers()
	if !s.test {
		s.fingerprints = fingerprintsOf(file, s.bindings)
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

func (s *surveyor) place(span ir.Span) finding.Place {
	return finding.In(s.file.Path, s.file.Text, span)
}
