package symbolic

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// moduleFactories returns the functions that jest.mock and vi.mock put in the place of the project's files.
func (t *Tracer) moduleFactories(file *ir.File) map[*ir.File]ir.Node {
	factories, known := t.factories[file]
	if known || file.Language != ir.JavaScript {
		return factories
	}
	factories = map[*ir.File]ir.Node{}
	for call := range file.Root().Children() {
		if strs.OneOf(testmodel.Dotted(call), "jest.mock", "vi.mock") && testmodel.Callback(call).OK() && !strings.Contains(file.Whole(), "nmock(") {
			for _, mocked := range t.index.ImportedBy(call) {
				factories[mocked] = testmodel.Callback(call)
			}
		}
	}
	t.factories[file] = factories
	return factories
}

// mockedExport returns the double that a module's factory gives for one of its functions, or nil.
func (r *run) mockedExport(def ir.Node, name string) *Term {
	factory := r.moduleFactories(r.test.Node.File())[def.File()]
	if !factory.OK() || r.evaluating[factory] {
		return nil
	}
	if r.mocked == nil {
		r.mocked = map[ir.Node]*Term{}
	}
	if r.mocked[factory] == nil {
		epoch := r.epoch // loading the original is no call of the product
		r.evaluating[factory] = true
		r.outsideBody(func() {
			r.mocked[factory] = r.invoke(r.definition(factory, r.globals), []*Term{unknown("original")})
		})
		r.evaluating[factory], r.epoch = false, epoch
	}
	exports := r.mocked[factory]
	export := exports.fieldValue(name)
	if export == nil || export.Form != Double && export.Form != Closure {
		return nil
	}
	if export.Form == Closure {
		export = &Term{Form: Double, Text: "double", stub: export}
		exports.field(name).value = export
	}
	r.usedProduct = true // the product may have called it while it was imported
	if r.unusedMocks = append(r.unusedMocks, export); r.epoch > 0 {
		r.escapeMocks()
	}
	return export
}

// escapeMocks notes that the product has run, and may have used the mocked modules.
func (r *run) escapeMocks() {
	lent := r.unusedMocks
	r.unusedMocks = nil
	for _, double := range lent {
		r.outsideBody(func() { r.escape(double) })
	}
}

// runStandingSpies follows the spies that a file or suite sets up outside its hooks.
func (r *run) runStandingSpies() {
	for block := r.test.Node.Parent(); block.OK(); block = block.Parent() {
		for _, call := range r.standingSpies(block) {
			r.eval(call)
		}
	}
}

func standingSpies(block ir.Node) []ir.Node {
	return callsIn(block, func(call ir.Node) bool { return strs.HasPrefix(testmodel.Dotted(call), "jest.spyOn.", "vi.spyOn.") })
}
