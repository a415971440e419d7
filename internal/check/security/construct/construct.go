// Package construct finds code that is unsafe whatever input reaches it: weak
// cryptography, protections that are switched off, and a team's own bans.
//
// The library calls and settings that it knows are data; see data/README.md.
package construct

import (
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// Start returns the judge of single files.
func Start(pass *check.Pass) (func(*project.Source) check.Result, error) {
	index := resolve.Of(pass.Project)
	return func(source *project.Source) check.Result {
		isTest := pass.Policy.IsTest(source.Path)
		if source.Language == "" && isTest {
			return check.Result{}
		} else if source.Language == "" {
			return check.Result{Findings: checkConfiguration(source), Facts: formFactsOf(source).encode()}
		}
		s := scan{Index: index, policy: pass.Policy, file: source.IR(), catalog: catalogs[source.Language](), lookers: map[inquiry]bool{}}
		s.routes = sync.OnceValue(func() []routes.Route { return routes.In(index, s.file) })
		s.checkBans()
		if !isTest {
			s.run()
			s.result.Facts = formFactsOf(source).encode()
		}
		return s.result
	}, nil
}

// scan is the judgement of one file.
type scan struct {
	*resolve.Index
	policy  *policy.Policy
	file    *ir.File
	catalog *catalog
	result  check.Result
	routes  func() []routes.Route
	lookers map[inquiry]bool // see looksAtCaller
}

func (s *scan) run() {
	serves := strs.Contains(s.file.Source, "equest", "req.", "ookie", "Header")
	for id := range s.file.Len() {
		node := s.file.Node(id)
		switch node.Kind() {
		case ir.Call:
			s.checkUse(node)
			s.checkLog(node)
			s.checkFixedPassword(node)
			s.checkUserRows(node)
			s.checkUserRecord(node)
		case ir.Name, ir.Member:
			if node.Role() != ir.Callee && node.Role() != ir.Target {
				s.checkUse(node)
			}
			if node.Kind() == ir.Member {
				s.checkUpload(node)
			}
		case ir.Index:
			s.checkUpload(node)
		case ir.Assign:
			s.checkClock(node)
		case ir.Pair:
			s.checkStoredSecret(node)
		case ir.String:
			if insertedPassword(node.Text()) >= 0 && node.Role() != ir.Doc {
				s.reportAccount(node)
			}
		case ir.Func:
			s.checkCallback(node)
		case ir.Class:
			s.checkGenericView(node)
			s.checkSerializer(node)
		case ir.Map:
			s.checkUse(node)
			s.checkAccountTable(node)
		}
		if serves {
			s.checkClaim(node)
		}
		s.checkSetting(node)
	}
	s.checkPasswords()
	s.checkRoutes()
	s.checkErrorTexts()
}

func (s *scan) reported(rule *finding.Rule) bool {
	return slices.ContainsFunc(s.result.Findings, func(found finding.Finding) bool { return found.Rule == rule.ID })
}

func (s *scan) examine(rule *finding.Rule, node ir.Node) {
	for _, cwe := range rule.CWE {
		s.result.Examined = append(s.result.Examined, finding.Examined{CWE: cwe, Path: node.File().Path, Line: node.Line()})
	}
}

func (s *scan) report(rule *finding.Rule, node ir.Node, message string, related ...finding.Step) {
	s.reportAs(rule.Severity, rule, node, message, related...)
}

func (s *scan) reportAs(severity finding.Severity, rule *finding.Rule, node ir.Node, message string, related ...finding.Step) {
	found := findingAt(rule, node, message)
	found.Severity, found.Related = severity, related
	s.result.Findings = append(s.result.Findings, found)
}

// findingAt underlines a node, but of a chain of calls over several lines only the last link.
func findingAt(rule *finding.Rule, node ir.Node, message string) finding.Finding {
	found := rule.At(node, message)
	if node.Kind() == ir.Func { // its head, past any decorators
		line := node.File().LineSpan(headOf(node))
		found.Place = finding.In(node.File().Path, node.File().Text, line)
	} else if callee := node.Child(ir.Callee); callee.Kind() == ir.Member && found.EndLine > found.Line {
		link := ir.Span{Start: callee.Span().End - uint32(len(callee.Text())), End: node.Span().End}
		found.Place = finding.In(node.File().Path, node.File().Text, link)
	}
	return found
}

func headOf(function ir.Node) int {
	if param := function.Child(ir.Parameter); param.OK() {
		return param.Line()
	}
	return function.Line()
}

func step(node ir.Node, note string) finding.Step {
	return finding.Step{Place: finding.At(node), Note: note}
}

// forDevelopment reports whether a node's path or class says that it is not what runs in production.
func forDevelopment(node ir.Node) bool {
	path := strs.PhraseOf(node.File().Path)
	samples := path.Has("examples samples docs") || (len(path) > 0 && strs.OneOf(path[0], "example", "sample")) // not Java's com/example
	return samples || (path.Has("dev development local testing") && path.Has("settings config configuration conf env server")) ||
		inSettingsFor(node, "dev development local test testing")
}

// inSettingsFor reports whether a node is in a class such as DevConfig.
func inSettingsFor(node ir.Node, purposes strs.List) bool {
	return strs.PhraseOf(node.Enclosing(ir.Class).Text()).HasPair(purposes, "config configuration settings")
}

// switchFragments are found in the conditions by which an operator opts in to something unsafe.
const switchFragments strs.List = "secure verif valid debug dev prod env local test tls ssl cert host trust skip allow disable ignore config cfg setting opt flag mode"

// optional reports whether code runs only under a condition that reads like an operator's switch.
func optional(node ir.Node) bool {
	around := node.Enclosing(ir.If, ir.Switch, ir.Choice, ir.Func)
	for ; around.OK() && (around.Kind() != ir.Func || around.Role() == ir.Arg); around = around.Enclosing(ir.If, ir.Switch, ir.Choice, ir.Func) {
		condition := around.Child(ir.Test)
		if around.Kind() == ir.Switch {
			condition = around.Child(ir.Value)
		}
		if !condition.Contains(node) && isSwitch(condition) {
			return true
		}
	}
	return false
}

// isSwitch reports whether a condition reads like a test of a setting. What a request sent is none.
func isSwitch(condition ir.Node) bool {
	if condition.Kind() == ir.Binary && strs.OneOf(condition.Text(), "&&", "||", "and", "or") {
		return isSwitch(condition.Child(ir.Left)) || isSwitch(condition.Child(ir.Right))
	}
	return switchFragments.OccursInFold(condition.Source()) &&
		!strs.Contains(condition.Source(), "request.method", "req.method", "r.Method", "getMethod()", "request.POST", "request.GET", "request.form", "request.args", "req.body", "req.query")
}

// bodyAround returns the function that holds a node, or else its file.
func bodyAround(node ir.Node) ir.Node {
	if function := node.Enclosing(ir.Func); function.OK() {
		return function
	}
	return node.File().Root()
}
