package architecture

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/terminal"
)

func (c *comparison) report() *Report {
	r := &Report{ArchitectureTriggers: c.architectureTriggers(), ThreatAreas: []string{}, Items: Items(), breaks: len(c.breaks())}
	signs := c.signsOfAreas()
	for _, area := range threatAreas {
		if signs[area.name] != "" {
			r.ThreatAreas = append(r.ThreatAreas, area.name)
		}
	}
	r.SecurityTriggers = c.securityTriggers(signs[authentication])
	var flow []string
	if len(r.ArchitectureTriggers) > 0 {
		r.DataFlow, flow = dataFlowOf(c.edits)
	}
	found := c.onChangedLines()
	facts := map[string][]string{
		"data-flow":        flow,
		"error-paths":      slices.Concat(c.outsideFacts(), factsOf(found, missingTimeout), c.swallowedErrors()),
		"concurrent-state": factsOf(found, sharedState),
		"compatibility":    lists.Map(c.breaks(), factOf),
		"observability":    c.silentFunctions(),
		"test-matrix":      c.testMatrix(),
		"performance":      factsOf(found, queryInLoop, unboundedRead),
		"dependencies":     c.dependencyFacts(),
	}
	for index, item := range r.Items {
		r.Items[index].Facts = lists.Map(terminal.FirstOf(facts[item.Name], maxFacts), redact.Text)
	}
	return r
}

const maxFacts = 20

func (c *comparison) onChangedLines() (found []finding.Finding) {
	for _, e := range c.edits {
		if e.after.code == nil {
			continue
		}
		for _, f := range findingsIn(e.after.index, e.after.code) {
			if e.after.changesWithin(f.Line, f.EndLine) {
				found = append(found, f)
			}
		}
	}
	return found
}

func factsOf(found []finding.Finding, rules ...*finding.Rule) (facts []string) {
	for _, f := range found {
		if slices.ContainsFunc(rules, func(rule *finding.Rule) bool { return rule.ID == f.Rule }) {
			facts = append(facts, factOf(f))
		}
	}
	return facts
}

func factOf(f finding.Finding) string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message) }

func location(node ir.Node) string { return fmt.Sprintf("%s:%d", node.File().Path, node.Line()) }

func (c *comparison) outsideFacts() []string {
	if len(c.outside) == 0 {
		return nil
	}
	return []string{"The changed lines make " + terminal.Count(len(c.outside), "outside call") + "."}
}

func (c *comparison) swallowedErrors() (facts []string) {
	for _, e := range c.edits {
		for _, handler := range e.after.touched(ir.Catch) {
			if first := handler.Child(ir.Body).Child(ir.Item); !first.OK() || first.Kind() == ir.Pass {
				facts = append(facts, location(handler)+": An error is caught, and nothing is done about it.")
			}
		}
	}
	return facts
}

// silentFunctions names those that call outside on a changed line, and record nothing.
func (c *comparison) silentFunctions() (facts []string) {
	for _, call := range c.outside {
		function := namedFunctionAround(call)
		if function.OK() && wordAmong("log logger logging slog console metric span tracer sentry", function.Source()) == "" {
			facts = append(facts, fmt.Sprintf("%s: %s calls outside, and writes no log, metric or trace.", location(function), resolve.CalledAs(function)))
		}
	}
	return slices.Compact(facts)
}

func namedFunctionAround(node ir.Node) ir.Node {
	function := node.Enclosing(ir.Func)
	for function.OK() && resolve.CalledAs(function) == "" {
		function = function.Enclosing(ir.Func)
	}
	return function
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

func (c *comparison) testMatrix() []string {
	var added strings.Builder
	for _, e := range c.edits {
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

func (c *comparison) dependencyFacts() (facts []string) {
	for _, dependency := range c.dependencies {
		use := "no changed file imports it by that name"
		if at := slices.IndexFunc(c.edits, func(e *edit) bool { return importsDependency(e.after.IR(), dependency) }); at >= 0 {
			use = c.edits[at].path() + " imports it"
		}
		facts = append(facts, fmt.Sprintf("%s:%d: %s is new; %s.", dependency.Path, dependency.Line, dependency.Name, use))
	}
	for _, file := range c.unreadManifests {
		facts = append(facts, file+" could not be read.")
	}
	return facts
}

func importsDependency(file *ir.File, dependency manifest.Dependency) bool {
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
