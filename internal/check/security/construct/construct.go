// Package construct finds code that is unsafe whatever input reaches it: weak
// cryptography, protections that are switched off, and a team's own bans.
//
// The library calls and settings that it knows are data; see data/README.md.
package construct

import (
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Start returns the judge of single files.
func Start(pass *check.Pass) (func(*project.Source) check.Result, error) {
	index := resolve.Of(pass.Project)
	return func(source *project.Source) check.Result {
		if source.Language == "" {
			return check.Result{}
		}
		s := scan{Index: index, policy: pass.Policy, file: source.IR(), catalog: catalogs[source.Language]()}
		s.checkBans()
		if !pass.Policy.IsTest(source.Path) {
			s.run()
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
}

func (s *scan) run() {
	passwords := mentionsPasswords(s.file)
	for id := range s.file.Len() {
		node := s.file.Node(id)
		switch node.Kind() {
		case ir.Call:
			s.checkUse(node)
			s.checkLog(node)
		case ir.Name, ir.Member:
			if node.Role() != ir.Callee && node.Role() != ir.Target {
				s.checkUse(node)
			}
		case ir.Func:
			s.checkCallback(node)
		case ir.Map:
			s.checkUse(node)
		}
		s.checkSetting(node)
		if passwords {
			s.checkPassword(node)
		}
	}
	s.checkRoutes()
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
	found := rule.At(anchor(node), message)
	found.Severity, found.Related = severity, related
	s.result.Findings = append(s.result.Findings, found)
}

// anchor returns the node to underline: never a whole function or class.
func anchor(node ir.Node) ir.Node {
	if body := node.Child(ir.Body); node.Kind() == ir.Call && body.OK() {
		return node.Child(ir.Callee)
	}
	return node
}

func step(node ir.Node, note string) finding.Step {
	return finding.Step{Place: finding.At(node), Note: note}
}

// forDevelopment reports whether a file's path says that it is not what runs in production.
func forDevelopment(file *ir.File) bool {
	return wordsOf(strings.ReplaceAll(file.Path, "/", " ")).any("dev development local testing example examples sample samples docs")
}

// switchFragments are found in the conditions by which an operator opts in to something unsafe.
const switchFragments = "secure verif valid debug dev prod env local test tls ssl cert host trust skip allow disable ignore config cfg setting opt flag mode"

// optional reports whether code runs only under a condition that reads like an operator's switch.
func optional(node ir.Node) bool {
	around := node.Enclosing(ir.If, ir.Switch, ir.Choice, ir.Func)
	for ; around.OK() && around.Kind() != ir.Func; around = around.Enclosing(ir.If, ir.Switch, ir.Choice, ir.Func) {
		condition := around.Child(ir.Test)
		if around.Kind() == ir.Switch {
			condition = around.Child(ir.Value)
		}
		if !condition.Contains(node) && mentions(condition.Source(), switchFragments) {
			return true
		}
	}
	return false
}

// bodyAround returns the function that holds a node, or else its file.
func bodyAround(node ir.Node) ir.Node {
	if function := node.Enclosing(ir.Func); function.OK() {
		return function
	}
	return node.File().Root()
}
