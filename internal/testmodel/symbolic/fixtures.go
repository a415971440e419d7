package symbolic

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// fixture returns the value of a pytest fixture. asker is the fixture that wants it, if one does.
func (r *run) fixture(name string, asker ir.Node) *Term {
	for _, fn := range r.visibleFixtures(func(all *fixtures) []ir.Node { return all.byName[name] }) {
		if fn != asker {
			return r.fixtureValue(fn)
		}
	}
	if imported := r.index.Member(resolve.Ref{Kind: resolve.Module, Node: r.test.Node.File().Root()}, name).Nodes(resolve.Function); len(imported) > 0 && imported[0] != asker {
		return r.fixtureValue(imported[0])
	}
	switch name {
	case "mocker":
		return r.external("unittest.mock")
	case "tmp_path", "tmpdir", "tmp_path_factory", "capsys", "capfd", "capsysbinary", "caplog", "monkeypatch", "recwarn":
		r.wroteFiles = r.wroteFiles || strings.HasPrefix(name, "tmp")
		return r.external("pytest.fixture." + name)
	}
	return unknown(name)
}

func fixtureName(fn ir.Node) string {
	if name := fn.DecoratorNamed("fixture").Argument(-1, "name"); name.OK() {
		return name.Text()
	}
	return fn.Text()
}

func (r *run) fixtureValue(fixture ir.Node) *Term {
	if value := r.fixtureValues[fixture]; value != nil {
		return value
	}
	r.fixtureValues[fixture] = unknown(fixture.Text())
	var args []*Term
	for param := range fixture.Each(ir.Parameter) {
		if param.Text() != "self" {
			args = append(args, r.fixture(param.Text(), fixture))
		}
	}
	var value *Term
	before := r.phase
	result := r.enter(&Term{Form: Closure, Def: fixture, frame: r.globals, this: r.self}, args, func(yielded *Term) {
		value, r.phase = yielded, inTeardown
		r.callbacks++
	})
	if r.phase, r.exit = before, stay; value == nil {
		value = result
	} else {
		r.callbacks--
	}
	r.fixtureValues[fixture] = value
	return value
}

func (r *run) runAutomaticFixtures() {
	wanted := r.test.Func.DecoratorNamed("usefixtures").Source()
	for _, fn := range r.visibleFixtures(func(all *fixtures) []ir.Node { return all.unasked(wanted) }) {
		r.phase = inSetup
		r.fixtureValue(fn)
	}
}

// fixtures are those of one class or file.
type fixtures struct {
	byName map[string][]ir.Node
	// unasked returns those that are automatic, or named in a usefixtures mark.
	unasked func(mark string) []ir.Node
}

// visibleFixtures returns a choice of the fixtures that the test can ask for, nearest first.
func (r *run) visibleFixtures(choose func(*fixtures) []ir.Node) (chosen []ir.Node) {
	var scopes []ir.Node
	for class := r.self.Def; class.OK(); class = class.Enclosing(ir.Class) {
		scopes = append(scopes, class)
	}
	for _, scope := range slices.Concat(scopes, []ir.Node{r.test.Node.File().Root()}, r.conftests(r.test.Path)) {
		chosen = append(chosen, choose(r.fixturesOf(scope))...)
	}
	return chosen
}

func (t *Tracer) findFixtures(scope ir.Node) *fixtures {
	candidates := slices.Collect(scope.Children())
	if scope.Kind() == ir.Class {
		candidates = t.methodsOf(scope)
	}
	all := lists.Filter(candidates, func(fn ir.Node) bool { return fn.Kind() == ir.Func && fn.DecoratorNamed("fixture").OK() })
	return &fixtures{lists.GroupBy(all, fixtureName), memoize(func(mark string) []ir.Node {
		return lists.Filter(all, func(fn ir.Node) bool { return testmodel.IsAutouse(fn) || strings.Contains(mark, fixtureName(fn)) })
	})}
}

// findConftests returns the modules of the conftest.py files above a test's, nearest first.
func (t *Tracer) findConftests(file string) (modules []ir.Node) {
	for _, folder := range layout.Upwards(path.Dir(file)) {
		if conftest := t.index.Consult(path.Join(folder, "conftest.py")); conftest != nil {
			modules = append(modules, conftest.IR().Root())
		}
	}
	return modules
}
