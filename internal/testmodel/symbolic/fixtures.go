package symbolic

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// fixture returns the value of a pytest fixture. asker is the fixture that wants it, if one does.
func (r *run) fixture(name string, asker ir.Node) *Term {
	for _, fn := range r.visibleFixtures() {
		if fn != asker && fixtureName(fn) == name {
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
	for _, fn := range r.visibleFixtures() {
		if testmodel.IsAutouse(fn) || strings.Contains(wanted, fixtureName(fn)) {
			r.phase = inSetup
			r.fixtureValue(fn)
		}
	}
}

// visibleFixtures returns the fixtures that the test can ask for, nearest first.
func (r *run) visibleFixtures() []ir.Node {
	scope := r.self.Def
	if !scope.OK() {
		scope = r.test.Node.File().Root()
	}
	if found, known := r.fixtures[scope]; known {
		return found
	}
	var candidates []ir.Node
	for class := r.self.Def; class.OK(); class = class.Enclosing(ir.Class) {
		candidates = append(candidates, r.methodsOf(class)...)
	}
	candidates = slices.AppendSeq(candidates, r.test.Node.File().Root().Children())
	for folder := r.test.Path; folder != "."; {
		folder = path.Dir(folder)
		if conftest := r.index.Consult(path.Join(folder, "conftest.py")); conftest != nil {
			candidates = slices.AppendSeq(candidates, conftest.IR().Root().Children())
		}
	}
	r.fixtures[scope] = slices.DeleteFunc(candidates, func(fn ir.Node) bool { return fn.Kind() != ir.Func || !fn.DecoratorNamed("fixture").OK() })
	return r.fixtures[scope]
}
