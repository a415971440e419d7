package testrun

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

// Lines are a file's executable lines, each list sorted.
type Lines struct {
	Covered []int `json:"covered,omitempty"`
	Missed  []int `json:"missed,omitempty"`
}

func (l *Lines) add(line int, hit bool) {
	if hit {
		l.Covered = append(l.Covered, line)
	} else {
		l.Missed = append(l.Missed, line)
	}
}

// sorted puts added lines in order. One that any report covers is covered.
func (l Lines) sorted() Lines {
	slices.Sort(l.Covered)
	slices.Sort(l.Missed)
	l.Covered = slices.Compact(l.Covered)
	l.Missed = slices.DeleteFunc(slices.Compact(l.Missed), func(line int) bool {
		_, covered := slices.BinarySearch(l.Covered, line)
		return covered
	})
	return l
}

// hits says of each executable line whether it ran.
func (l Lines) hits() map[int]bool {
	hits := make(map[int]bool, len(l.Covered)+len(l.Missed))
	for _, line := range l.Missed {
		hits[line] = false
	}
	for _, line := range l.Covered {
		hits[line] = true
	}
	return hits
}

// NeedsTests reports whether a file's lines count towards coverage. Examples,
// tools' configuration, declarations and other platforms' files do not.
func NeedsTests(file, source string) bool {
	base := path.Base(file)
	stem := strings.TrimSuffix(base, path.Ext(base))
	switch {
	case layout.Language(file) == "", layout.IsTest(file), IsSample(file), layout.IsRunnerConfig(file), isHidden(file):
		return false
	case base == "setup.py" && strings.Contains(source, "setup("), path.Ext(base) == ".pyi":
		return false
	case layout.Language(file) == ir.JavaScript:
		return !slices.Contains([]string{".d", ".config", ".conf", ".stories"}, path.Ext(stem))
	}
	return !forOtherPlatform(file, source)
}

// LinesOf returns a file's coverage. One that no test loaded has missed every statement.
func (r *Result) LinesOf(file *ir.File) Lines {
	if lines, measured := r.Coverage[file.Path]; measured {
		return lines
	}
	var lines Lines
	for _, statement := range statements(file) {
		lines.Missed = append(lines.Missed, statement.Line())
	}
	return lines.sorted()
}

// Within returns the executable lines that changed lines belong to. An edit to
// the middle of a long statement counts for the line on which the statement starts.
func (l Lines) Within(file *ir.File, changed []int) Lines {
	executable, starts := l.hits(), statementStarts(file)
	var kept Lines
	for _, line := range changed {
		hit, counts := executable[line]
		if !counts {
			line = starts[line]
			hit, counts = executable[line]
		}
		if counts {
			kept.add(line, hit)
		}
	}
	return kept.sorted()
}

// Ran returns a test of whether a line is part of a covered statement.
func (l Lines) Ran(file *ir.File) func(line int) bool {
	executable, starts := l.hits(), statementStarts(file)
	return func(line int) bool {
		hit, counts := executable[line]
		return hit || (!counts && executable[starts[line]])
	}
}

// statementStarts gives, for each line with a part of a statement, that statement's first line.
func statementStarts(file *ir.File) map[int]int {
	starts := map[int]int{}
	for _, statement := range statements(file) {
		statement.Walk(func(node ir.Node) bool {
			if node.Kind() == ir.Block || node.Role() == ir.Doc || node.Kind() == ir.Case || node.Kind() == ir.Catch {
				return false
			}
			last := node.Line()
			if !node.First().OK() {
				last = file.LineOf(node.Span().End)
			}
			for line := node.Line(); line <= last; line++ {
				starts[line] = statement.Line()
			}
			return true
		})
	}
	return starts
}

// statements returns those that do something when they run, in order.
func statements(file *ir.File) []ir.Node {
	var found []ir.Node
	file.Root().Walk(func(node ir.Node) bool {
		holder := node.Parent().Kind()
		if node.Role() != ir.Item || (holder != ir.Block && holder != ir.Module) {
			return node.Kind() != ir.TypeName
		}
		switch node.Kind() {
		case ir.Imports, ir.Block, ir.Labeled, ir.Other, ir.Error, ir.Pass:
		case ir.Func, ir.Class:
			if file.Language == ir.Python {
				found = append(found, node)
			}
		case ir.Export, ir.Assign:
			declaration := file.Language != ir.Python && file.Language != ir.JavaScript && !node.Enclosing(ir.Func).OK()
			if value := node.Child(ir.Value); !declaration && value.OK() && value.Kind() != ir.Label {
				found = append(found, node)
			}
		default:
			found = append(found, node)
		}
		return true
	})
	return found
}
