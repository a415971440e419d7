package construct

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// checkBans applies the team's own principles. A ban reaches test code only where its paths name it.
func (s *scan) checkBans() {
	for _, principle := range s.pass.Policy.Constitution.Principles {
		for _, ban := range principle.Forbid {
			covered := ban.Paths.Match(s.file.Path) || ban.Paths == nil
			if s.pass.IsTest(s.file.Path) {
				covered = covered && slices.ContainsFunc(ban.Paths, func(glob policy.Glob) bool { return strs.ContainsFold(string(glob), "test", "spec", "e2e") })
			}
			if covered && !ban.Except.Match(s.file.Path) {
				s.checkBan(principle, ban)
			}
		}
	}
}

func (s *scan) checkBan(principle policy.Principle, ban policy.Ban) {
	for _, cwe := range principle.CWE {
		s.result.Examined = append(s.result.Examined, finding.Examined{CWE: int(cwe), Path: s.file.Path, Line: 1})
	}
	for id := range s.file.Len() {
		node := s.file.Node(id)
		if name := bannedAmong(ban.Imports, s.importsAt(node, ban), true); name != "" {
			s.reportBan(principle, node, "importing "+name)
		} else if node.Kind() == ir.Call && ban.Calls != nil {
			if name := bannedAmong(ban.Calls, s.calledBy(node), false); name != "" {
				s.reportBan(principle, node, "calling "+name)
			}
		}
	}
}

func (s *scan) reportBan(principle policy.Principle, node ir.Node, deed string) {
	found := findingAt(teamPrinciple, node, strings.TrimSpace(fmt.Sprintf("%s forbids %s. %s", principle.ID, deed, principle.Constraint)))
	found.Principle, found.Fix = principle.ID, principle.Pattern
	for _, cwe := range principle.CWE {
		found.CWE = append(found.CWE, int(cwe))
	}
	if principle.Level != policy.Must {
		found.Severity = finding.Low
	}
	s.result.Findings = append(s.result.Findings, found)
}

// bannedAmong returns the first name that a pattern covers. With inner, a module covers what is in it.
func bannedAmong(patterns, names []string, inner bool) string {
	for _, name := range names {
		for _, pattern := range patterns {
			pattern = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(pattern, "node:"), "builtins."), "()")
			if matches(pattern, name) || matches("java.lang."+pattern, name) || matches(pattern, strings.ReplaceAll(name, "()", "")) ||
				(inner && (matches(pattern+".*", name) || matches(pattern+"/*", name))) {
				return name
			}
		}
	}
	return ""
}

// calledBy returns the names of what a call runs, the project's own functions included.
func (s *scan) calledBy(call ir.Node) []string {
	var names []string
	for _, ref := range s.Targets(call) {
		switch ref.Kind {
		case resolve.External:
			names = append(names, ref.Name)
			if slash := strings.LastIndexByte(ref.Name, '/'); slash >= 0 && s.file.Language == ir.Go {
				names = append(names, ref.Name[slash+1:]) // exec.Command, as Go code writes it
			}
		case resolve.Function, resolve.Class:
			names = append(names, s.QualifiedName(ref.Node))
		}
	}
	return names
}

// importsAt returns the names of what an import, a re-export or a call such as require brings in.
func (s *scan) importsAt(node ir.Node, ban policy.Ban) []string {
	written := node.Text()
	switch {
	case ban.Imports == nil:
		return nil
	case node.Kind() == ir.Call && strs.OneOf(node.Child(ir.Callee).Text(), "require", "import", "import_module", "__import__"):
		constant, _ := s.Constant(node.Child(ir.Arg))
		written = constant.Text
	case node.Kind() != ir.Import && node.Kind() != ir.Export:
		return nil
	}
	written = strings.TrimPrefix(written, "node:")
	names := []string{written}
	if key := node.Child(ir.Key).Text(); key != "" && node.Kind() == ir.Import {
		names = append(names, written+"."+key)
	}
	for _, file := range s.ImportedBy(node) {
		names = append(names, s.ModuleName(file))
	}
	return names
}
