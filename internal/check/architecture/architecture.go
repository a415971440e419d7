// Package architecture answers what code can answer of an architecture review,
// and says when a change is due for that review or for a security review.
//
// A [scan] judges one file. libraries.go lists the calls that leave the process, effects.go
// recognises them, and timeouts.go, loops.go, reads.go and sharing.go are the rules.
//
// A [comparison] judges a change. change.go reads both versions of each file; routes.go,
// exports.go, columns.go and migrations.go find what breaks; and triggers.go, facts.go and
// dataflow.go fill in the [Report].
package architecture

import (
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Check is the architecture check. With a base its details are a [*Report].
var Check = check.Check{
	Name: "architecture", File: judgeFiles, Change: judgeChange,
	Rules: []*finding.Rule{
		missingTimeout, queryInLoop, unboundedRead, sharedState,
		removedRoute, removedExport, changedExport, removedColumn, changedColumn,
	},
}

var (
	missingTimeout = &finding.Rule{
		ID: "missing-timeout", Title: "An outside call has no time-out", Severity: finding.Medium,
		Why: "One peer that stops answering holds every caller, until none is left to serve anyone else.",
		Fix: "Give the call or its client a time-out, and handle its expiry.",
	}
	queryInLoop = &finding.Rule{
		ID: "query-in-loop", Title: "A database query runs once for each item", Severity: finding.Medium,
		Why: "It is quick on a test's three rows, and takes a round trip for each of production's thousands.",
		Fix: "Use one statement for all items: a join, an IN list or a batch.",
	}
	unboundedRead = &finding.Rule{
		ID: "unbounded-read", Title: "A whole table or request body is read into memory", Severity: finding.Low,
		Why: "Time and memory then grow with data that the code does not control.",
		Fix: "Set a limit, or read it in pages.",
	}
	sharedState = &finding.Rule{
		ID: "unguarded-shared-state", Title: "Concurrent code changes shared state without a lock", Severity: finding.Medium,
		Why: "Two requests at once lose an update or see each other's data, and no test of one request shows it.",
		Fix: "Guard it with a lock, use an atomic type, or keep the state in the request or the database.",
	}
	removedRoute = &finding.Rule{
		ID: "removed-route", Title: "A route is gone, or has another method or path", Severity: finding.Medium,
		Why: "Clients that are already deployed still call it.",
		Fix: "Keep the old route beside the new one until its clients have moved.",
	}
	removedExport = &finding.Rule{
		ID: "removed-export", Title: "A public name is gone", Severity: finding.Medium,
		Why: "Code outside this change may still use it.",
		Fix: "Keep the old name as a deprecated alias, or release this as a breaking change.",
	}
	changedExport = &finding.Rule{
		ID: "changed-export", Title: "A public function no longer takes the calls that it took", Severity: finding.Medium,
		Why: "Callers outside this change still use the old signature.",
		Fix: "Make the new parameter optional, or add a second function.",
	}
	removedColumn = &finding.Rule{
		ID: "removed-column", Title: "A column or table is dropped or renamed", Severity: finding.Medium,
		Why: "The previous release still uses it during a roll-out, and dropped data does not come back with a roll-back.",
		Fix: "Stop using it in one release, and drop it in a later one.",
	}
	changedColumn = &finding.Rule{
		ID: "changed-column", Title: "A column changes its type", Severity: finding.Low,
		Why: "Stored rows and the previous release may not fit the new type.",
		Fix: "Add a column of the new type, fill it, and move readers over.",
	}
)

func judgeFiles(pass *check.Pass) (func(*project.Source) check.Result, error) {
	index := resolve.Of(pass.Project)
	return func(file *project.Source) check.Result {
		if !isProductCode(pass, file) {
			return check.Result{}
		}
		return check.Result{Findings: findingsIn(index, file.IR())}
	}, nil
}

func isProductCode(pass *check.Pass, file *project.Source) bool {
	return file.Language != "" && !pass.IsTest(file.Path)
}

// scan reads one file. It resolves a name only once its spelling and its place make it matter.
type scan struct {
	*resolve.Index
	file  *ir.File
	apis  catalog
	found []finding.Finding

	mentioned map[string]bool
	functions map[string]ir.Node
	// lastLooped keeps the links of one chain of calls from being reported in turn.
	lastLooped ir.Node
}

func newScan(index *resolve.Index, file *ir.File) *scan {
	return &scan{Index: index, file: file, apis: catalogs()[file.Language], mentioned: map[string]bool{}}
}

func findingsIn(index *resolve.Index, file *ir.File) []finding.Finding {
	if isOneOff(file.Path) {
		return nil
	}
	s := newScan(index, file)
	mayQuery := false
	for id := range file.Len() {
		switch node := file.Node(id); node.Kind() {
		case ir.Call:
			if candidates := s.candidates(node); candidates != nil {
				mayQuery = mayQuery || slices.ContainsFunc(candidates, (*api).queries)
				s.judgeTimeout(node, candidates)
				s.judgeRead(node, candidates)
			}
		case ir.Member:
			if file.Language == ir.Java && node.Role() == ir.Arg {
				s.judgeReference(node)
			}
		case ir.Func:
			s.judgeSharing(node)
		}
	}
	if mayQuery {
		s.judgeLoops()
	}
	return s.found
}

func (s *scan) report(rule *finding.Rule, node ir.Node, message string) {
	s.found = append(s.found, rule.At(node, message))
}
