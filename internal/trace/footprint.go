package trace

import (
	"maps"
	"slices"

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
		addAll(names, slices.Concat(test.Suites, namesIn(test.Node, nil), []string{nameOfTest(test.Test)}))
	}
	reach := s.filesInReach(tests, coverage)
	s.followNames(lists.Filter(reach, layout.IsTest), names)
	var prints footprint
	if startsProcess(names) {
		prints.AllCode = s.allCode()
	}
	ran := s.record(reach, coverage, names)
	prints.Data = s.dataNamed(reach, names)
	if !slices.ContainsFunc(reach, func(file string) bool { return !layout.IsTest(file) && len(coverage[file].Covered) > 0 }) {
		return footprint{AllCode: s.allCode(), Data: prints.Data}
	}
	prints.Names = slices.Sorted(maps.Keys(names))
	for _, file := range reach {
		if declared := digestsByName(s.declarations(file), names); len(declared)+len(ran[file]) > 0 {
			prints.Files = append(prints.Files, filePrint{Path: file, Declared: declared, Ran: ran[file], Faulty: s.faulty(file)})
		} else {
			prints.Quiet = append(prints.Quiet, file)
		}
	}
	prints.Beyond = s.newcomers(prints, names)
	return prints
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

// followNames adds what the declarations of the names mention, until nothing is new.
func (s *source) followNames(files []string, names map[string]bool) {
	for known := 0; known < len(names); {
		known = len(names)
		for _, file := range files {
			for _, decl := range s.declarations(file) {
				skip := isBlock
				if decl.whole {
					skip = nil
				}
				if decl.namedIn(names) {
					addAll(names, namesIn(decl.node, skip))
					if decl.iotaConstant.OK() {
						addAll(names, namesIn(decl.iotaConstant, nil))
					}
				}
			}
		}
	}
}

func (d declaration) namedIn(names map[string]bool) bool {
	return slices.ContainsFunc(d.names, func(name string) bool { return names[name] })
}

func addAll(names map[string]bool, more []string) {
	for _, name := range more {
		names[name] = true
	}
}

// digestsByName returns, for each of the names that is declared, a digest of its declarations.
func digestsByName(declarations []declaration, names map[string]bool) map[string]string {
	digests := map[string]string{}
	for _, decl := range declarations {
		for _, name := range decl.names {
			if names[name] {
				digests[name] = digestOf(digests[name], decl.digest)
			}
		}
	}
	return digests
}
