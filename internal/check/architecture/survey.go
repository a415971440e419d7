package architecture

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/terminal"
)

// survey is a whole change, compared with its base.
type survey struct {
	edits []*edit

	brokenRoutes, brokenExports, brokenColumns []finding.Finding

	addedRoutes  []routes.Route
	addedColumns []column
	dependencies []manifest.Dependency
	// unreadManifests may add a dependency, for all that is known.
	unreadManifests []string
	// outside and queries are the calls on changed lines.
	outside, queries []ir.Node
}

func newSurvey(edits []*edit) *survey {
	s := &survey{edits: edits, brokenExports: compareExports(edits)}
	s.brokenRoutes, s.addedRoutes = compareRoutes(edits)
	s.brokenColumns, s.addedColumns = compareColumns(edits)
	s.newDependencies()
	for _, e := range edits {
		if e.after.code == nil {
			continue
		}
		r := newReader(e.after.index, e.after.code)
		for _, call := range e.after.touched(ir.Call) {
			switch r.effectOf(call) {
			case callsOutside:
				s.outside = append(s.outside, call)
			case readsRows, writesRows:
				s.queries = append(s.queries, call)
			}
		}
	}
	return s
}

func (s *survey) breaks() []finding.Finding {
	return slices.Concat(s.brokenRoutes, s.brokenExports, s.brokenColumns)
}

func (s *survey) newDependencies() {
	known := map[string]bool{}
	for _, e := range s.edits {
		for _, old := range e.before.dependencies {
			known[old.Name] = known[old.Name] || !old.Indirect
		}
	}
	for _, e := range s.edits {
		if e.after.manifestErr != nil {
			s.unreadManifests = append(s.unreadManifests, e.after.Path)
		}
		for _, dependency := range e.after.dependencies {
			if !dependency.Indirect && !known[dependency.Name] {
				s.dependencies, known[dependency.Name] = append(s.dependencies, dependency), true
			}
		}
	}
}

func (s *survey) report() *Report {
	r := &Report{ArchitectureTriggers: s.architectureTriggers(), ThreatAreas: []string{}, Items: Items(), breaks: len(s.breaks())}
	signs := s.signsOfAreas()
	for _, area := range threatAreas {
		if signs[area.name] != "" {
			r.ThreatAreas = append(r.ThreatAreas, area.name)
		}
	}
	r.SecurityTriggers = s.securityTriggers(signs[authentication])
	var flow []string
	if len(r.ArchitectureTriggers) > 0 {
		r.DataFlow, flow = s.dataFlow()
	}
	found := s.onChangedLines()
	for index, facts := range [][]string{
		flow,
		slices.Concat(s.outsideFacts(), factsOf(found, missingTimeout), s.swallowedErrors()),
		factsOf(found, sharedState),
		factsOf(s.breaks(), removedRoute, removedExport, changedExport, removedColumn, changedColumn),
		s.silentFunctions(),
		s.testMatrix(),
		factsOf(found, queryInLoop, unboundedRead),
		s.dependencyFacts(),
	} {
		r.Items[index].Facts = []string{}
		for _, fact := range firstOf(facts, maxFacts) {
			r.Items[index].Facts = append(r.Items[index].Facts, redact.Text(fact))
		}
	}
	return r
}

const maxFacts = 20

func firstOf(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

func (s *survey) onChangedLines() (found []finding.Finding) {
	for _, e := range s.edits {
		if e.after.code == nil {
			continue
		}
		for _, f := range findingsIn(e.after.index, e.after.code) {
			if at, _ := slices.BinarySearch(e.after.changed, f.Line); at < len(e.after.changed) && e.after.changed[at] <= f.EndLine {
				found = append(found, f)
			}
		}
	}
	return found
}

func factsOf(found []finding.Finding, rules ...*finding.Rule) (facts []string) {
	for _, f := range found {
		if slices.ContainsFunc(rules, func(rule *finding.Rule) bool { return rule.ID == f.Rule }) {
			facts = append(facts, fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message))
		}
	}
	return facts
}

func at(node ir.Node) string { return fmt.Sprintf("%s:%d", node.File().Path, node.Line()) }

func (s *survey) outsideFacts() []string {
	if len(s.outside) == 0 {
		return nil
	}
	return []string{"The changed lines make " + terminal.Count(len(s.outside), "outside call") + "."}
}

func (s *survey) swallowedErrors() (facts []string) {
	for _, e := range s.edits {
		for _, handler := range e.after.touched(ir.Catch) {
			if first := handler.Child(ir.Body).Child(ir.Item); !first.OK() || first.Kind() == ir.Pass {
				facts = append(facts, at(handler)+": An error is caught, and nothing is done about it.")
			}
		}
	}
	return facts
}

// silentFunctions names those that call outside on a changed line, and record nothing.
func (s *survey) silentFunctions() (facts []string) {
	for _, call := range s.outside {
		function := namedFunctionAround(call)
		if function.OK() && wordAmong("log logger logging slog console metric span tracer sentry", function.Source()) == "" {
			facts = append(facts, fmt.Sprintf("%s: %s calls outside, and writes no log, metric or trace.", at(function), resolve.CalledAs(function)))
		}
	}
	return slices.Compact(facts)
}

// testCases are the words by which changed tests show each kind of case.
var testCases = [...]struct {
	name  string
	words strs.List
}{
	{"boundary", "boundary edge empty zero negative max maximum min minimum limit overflow 边界"},
	{"error", "error raise throw reject invalid fail failure exception timeout 错误 异常 失败"},
	{"concurrent", "concurrent concurrently concurrency thread race goroutine simultaneous gather 并发"},
}

func (s *survey) testMatrix() []string {
	var added strings.Builder
	for _, e := range s.edits {
		for _, line := range e.after.changed {
			if e.after.isTest && e.after.Language != "" {
				added.WriteString(strings.ReplaceAll(e.after.Text().Line(line), "t.Error", "") + "\n") // how Go asserts anything
			}
		}
	}
	if added.Len() == 0 {
		return []string{"No test is added or changed."}
	}
	facts := []string{"normal: tests are added or changed."}
	for _, kind := range testCases {
		if word := wordAmong(kind.words, added.String()); word != "" {
			facts = append(facts, fmt.Sprintf("%s: the changed tests say %q.", kind.name, word))
		} else {
			facts = append(facts, kind.name+": the changed tests show no sign of it.")
		}
	}
	return facts
}

func (s *survey) dependencyFacts() (facts []string) {
	for _, dependency := range s.dependencies {
		use := "no changed file imports it by that name"
		if at := slices.IndexFunc(s.edits, func(e *edit) bool { return imports(e.after.IR(), dependency) }); at >= 0 {
			use = s.edits[at].path() + " imports it"
		}
		facts = append(facts, fmt.Sprintf("%s:%d: %s is new; %s.", dependency.Path, dependency.Line, dependency.Name, use))
	}
	for _, file := range s.unreadManifests {
		facts = append(facts, file+" could not be read.")
	}
	return facts
}

func imports(file *ir.File, dependency manifest.Dependency) bool {
	if file == nil || file.Language != dependency.Language {
		return false
	}
	name, _, _ := strings.Cut(dependency.Name, ":") // Maven's group
	if file.Language == ir.Python {
		name = strings.ReplaceAll(name, "-", "_")
	}
	names := func(module string) bool {
		return strings.EqualFold(module, name) || strings.HasPrefix(module, name+".") || strings.HasPrefix(path.Dir(module)+"/", name+"/")
	}
	for id := range file.Len() {
		node := file.Node(id)
		if (node.Kind() == ir.Import && names(node.Text())) || (node.Kind() == ir.Call && node.SimpleName() == "require" && names(node.Child(ir.Arg).Text())) {
			return true
		}
	}
	return false
}
