package construct

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// judgeCallback reports a function, given to decide whom to trust, that trusts all.
func (s *scan) judgeCallback(at site) {
	for _, function := range s.Resolve(at.value).Nodes(resolve.Function) {
		if !acceptsAll(function) {
			continue
		}
		if at.rule == permissiveCORS {
			s.reportOrigin(at, true)
		} else {
			s.judgeSwitch(at)
		}
	}
}

// checkCallback reports a method that overrides a library's check with one that cannot fail.
func (s *scan) checkCallback(method ir.Node) {
	for _, e := range s.catalog.settings[method.Text()] {
		if class := method.Enclosing(ir.Class); e.Test == "accepts-all" && class.OK() && matchesAny(e.On, s.Supertypes(class).Names()...) {
			s.examine(e.rule, method)
			if acceptsAll(method) {
				s.report(e.rule, method.Child(ir.Parameter), e.Say)
			}
		}
	}
}

// acceptsAll reports whether a function does nothing, or only returns true or no error.
func acceptsAll(function ir.Node) bool {
	for statement := range function.Child(ir.Body).Children() {
		value := statement.Child(ir.Value)
		if statement.Kind() != ir.Pass && (statement.Kind() != ir.Return || (value.OK() && value.Kind() != ir.Null && value.Text() != "true")) {
			return false
		}
	}
	return function.Child(ir.Body).OK()
}
