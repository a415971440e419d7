package symbolic

import (
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func newDouble() *Term { return &Term{Form: Double, Text: "double"} }

func isDoubleName(name string) bool { return strs.HasPrefix(name, "Mock", "NewMock") }

// isMisspeltAssertion reports whether a name looks like a mock's assertion and is none.
func isMisspeltAssertion(name string) bool {
	return strs.OneOf(name, "called_once", "called_with", "called_once_with", "not_called", "has_calls", "any_call")
}

func (t *Term) root() *Term {
	for t.within != nil && t.within.Form == Double {
		t = t.within
	}
	return t
}

// sawProduct reports whether what a double recorded can be the product's doing.
func (r *run) sawProduct(double *Term) bool {
	root := double.root()
	if root.invoked {
		return root.escaped && r.productCalls > 0
	}
	return r.usedProduct || (root.escaped && r.phase == inBody && r.didAnything && !r.calledDouble && r.epoch > 0)
}

func (r *run) escapeDouble(double *Term) {
	double.escaped, double.root().escaped = true, true
	if stub := double.stub; stub != nil {
		r.escape(stub)
	}
	for _, name := range slices.Sorted(maps.Keys(double.fields)) {
		r.escape(double.fields[name].value)
	}
}

// doubleOf returns the double that stands in for a product's function, or in a testify mock.
func (r *run) doubleOf(t *Term) *Term {
	if t.Form == Double {
		return t
	}
	if t.stub == nil {
		t.stub = newDouble()
		t.stub.escaped = t.Form != object || t.escaped
		if t.Form == Access {
			t.within.field(t.Text).value = t.stub
		}
	}
	t.stub.escaped = t.stub.escaped || t.escaped
	return t.stub
}

func (r *run) doubleMember(double *Term, name string) *Term {
	if name == "return_value" && double.stub != nil && double.stub.Form != Closure {
		return double.stub
	}
	c := double.field(name)
	if c.value == nil {
		c.value = &Term{Form: Double, Text: name, Parts: []*Term{double}, within: double, callsThrough: double.callsThrough}
	}
	if c.value.Form == Literal && r.sawProduct(double) {
		return productValue(name)
	}
	return c.value
}

// configure follows double.name = value.
func (r *run) configure(double *Term, name string, value *Term) {
	switch name {
	case "return_value":
		r.setStub(double, value)
	case "side_effect":
		if value.Form != Closure {
			value = r.element(value, "item")
		}
		r.setStub(double, value)
	default:
		double.field(name).value = value
		if double.root().escaped {
			r.escape(value)
		}
	}
}

func (r *run) setStub(double, value *Term) {
	if value.Form == Symbol && value.owner == ofProduct && value.Def.Kind() == ir.Func {
		double.callsThrough = true
		return
	}
	if double.stub != nil && double.stub.Form != Closure && value.Form != Closure {
		value = &Term{Text: "stubbed"} // which of several answers a call gets is not followed
	}
	// In Java the stub may be for another overload than the one that runs its real code.
	if double.stub, double.callsThrough = value, double.callsThrough && r.language == ir.Java; double.root().escaped {
		r.escape(value)
	}
}

// takesStubCall reports whether a function's argument only names the call that it stubs.
func takesStubCall(callee *Term) bool {
	return callee.owner != ofProduct && callee.Form == Symbol &&
		strs.OneOf(callee.name(), "when", "given", "mock", "Mock", "MagicMock", "AsyncMock", "create_autospec")
}

// callMocking follows the calls that make and set up doubles, and is nil for all others.
func (r *run) callMocking(_ ir.Node, callee *Term, args []*Term) *Term {
	name, spelling := callee.name(), callee.path
	plain, _ := splitArguments(args)
	switch {
	case callee.Form == Access && jestStubbers.HasPrefixOf(name):
		double := r.doubleOf(callee.within)
		r.setStub(double, firstArgument(args))
		return double
	case callee.owner == ofProduct && callee.Form == Symbol && r.language == ir.Go && isDoubleName(name):
		return newDouble()
	case callee.owner == ofProduct || !strs.Contains(spelling, "mock", "jest", "vi.", "sinon", "monkeypatch", "org."):
		return nil
	case strs.OneOf(name, "Mock", "MagicMock", "AsyncMock", "NonCallableMock", "PropertyMock", "create_autospec", "mock_open"),
		name == "mock" && r.language == ir.Java:
		return r.configured(newDouble(), args)
	case strs.OneOf(name, "patch", "setattr") && len(plain) > 0 && plain[0].Literal == ir.String:
		return r.patchPath(plain[0].Text, plain[1:], args)
	case strs.OneOf(name, "object", "setattr", "spyOn", "stub", "spy", "method", "replace") && len(plain) > 1 && plain[1].Literal == ir.String:
		return r.patch(plain[0], plain[1].Text, strs.OneOf(name, "spyOn", "spy", "method"), plain[2:], args)
	case strs.OneOf(name, "fn", "stub", "spy", "fake"):
		double := newDouble()
		if len(plain) > 0 && plain[0].Form == Closure {
			double.stub = plain[0]
		} else if len(plain) > 0 {
			double.callsThrough, double.escaped = true, true
		}
		return double
	case name == "hoisted" && len(args) == 1 && args[0].Form == Closure:
		shared := r.invoke(args[0], nil) // it is for a module's factory, and so for the product
		r.escape(shared)
		return shared
	case name == "mocked" && len(args) > 0:
		return args[0]
	case strs.OneOf(name, "when", "given") && len(args) == 1:
		return r.stubber(callee, args[0])
	}
	return nil
}

// stubber follows Mockito's when(double.call()) and doReturn(value).when(double).
func (r *run) stubber(callee, target *Term) *Term {
	if callee.Form == Access {
		return &Term{Form: Double, Text: "stubber", Parts: []*Term{target}, stub: callee.within}
	}
	if target.Form == Invocation {
		target = target.Parts[0]
	}
	return r.doubleOf(target)
}

func (r *run) configured(double *Term, args []*Term) *Term {
	for _, arg := range args {
		switch {
		case arg.Form == Entry && arg.Text == "wraps", arg.name() == "CALLS_REAL_METHODS":
			double.callsThrough, double.escaped = true, true
		case arg.Form == Entry && !strs.OneOf(arg.Text, "spec", "spec_set", "autospec", "name", "new_callable"):
			r.configure(double, arg.Text, arg.Parts[0])
		}
	}
	return double
}

func (r *run) replacement(given, args []*Term) *Term {
	if len(given) > 0 && given[0].Form == Double {
		r.escape(given[0])
		return given[0]
	}
	double := newDouble()
	double.escaped = true
	if len(given) > 0 {
		if r.setStub(double, given[0]); given[0].Form != Closure {
			double.callsThrough = true
		}
	}
	return r.configured(double, args)
}

func (r *run) patch(holder *Term, name string, spies bool, given, args []*Term) *Term {
	double := r.replacement(given, args)
	double.callsThrough = double.callsThrough || (spies && double.stub == nil)
	if len(given) == 0 || !double.callsThrough {
		holder.field(name).value = double
	}
	return double
}

func (r *run) patchPath(dotted string, given, args []*Term) *Term {
	double := r.replacement(given, args)
	if parts := strings.Split(dotted, "."); len(parts) > 1 && !double.callsThrough {
		if r.patched == nil {
			r.patched = map[string]*Term{}
		}
		r.patched[strings.Join(parts[len(parts)-2:], ".")] = double
	}
	return double
}

// callDouble follows a call of a double: one that sets it up, checks it, or uses it.
func (r *run) callDouble(node ir.Node, double *Term, args []*Term) *Term {
	name, holder := double.Text, double.within
	if holder == nil || holder.Form != Double {
		return r.useDouble(double, args)
	}
	switch {
	case holder.Text == "stubber":
		target := holder.Parts[0]
		if answer := holder.stub; target.Form == Double && answer.name() == "doReturn" && len(answer.Parts) > 1 {
			r.setStub(r.doubleMember(target, name), answer.Parts[1])
		}
		return undefined()
	case isAssertion(name) || name == "verify" && r.language == ir.JavaScript:
		r.require(node, r.relate(name, holder, slices.DeleteFunc(slices.Clone(args), isTestHandle)))
		return undefined()
	case name == "EXPECT":
		r.cleanups = append(r.cleanups, func() { r.require(node, r.operation(":expected", holder)) })
		return holder.root()
	case jestStubbers.HasPrefixOf(name), mockitoStubbers.HasPrefixOf(name), r.language == ir.JavaScript && sinonStubbers.Has(name):
		r.setStub(holder, firstArgument(args))
		return holder
	case strs.OneOf(name, "thenCallRealMethod", "callThrough"):
		holder.callsThrough, holder.stub = true, nil
		return holder
	case strs.HasPrefix(name, "mock", "then", "will", "reset"), r.language != ir.Java && otherSetters.Has(name):
		r.escapeAll(args)
		return holder
	case isMisspeltAssertion(name):
		return double
	case strs.HasPrefix(name, "called", "getCall", "callCount"):
		return r.operation(":"+name, append([]*Term{holder}, args...)...)
	}
	return r.useDouble(double, args)
}

// The methods that say what a double answers, and others that only set it up.
const (
	jestStubbers    strs.List = "mockReturn mockResolved mockRejected mockImplementation"
	mockitoStubbers strs.List = "thenReturn thenAnswer willReturn willAnswer"
	sinonStubbers   strs.List = "returns resolves callsFake"
	otherSetters    strs.List = "withArgs restore start stop On Return Once Times"
)

func (r *run) useDouble(double *Term, args []*Term) *Term {
	if r.stubbing {
		return double
	}
	if double.callsThrough || double.root().callsThrough && double.stub == nil {
		r.noteProductCall()
		double.root().escaped = true
		return r.callOutside(ir.Node{}, productValue(double.Text), args)
	}
	if r.phase == inBody && r.callbacks == 0 {
		double.root().invoked, r.calledDouble = true, true
	}
	switch {
	case double.stub == nil:
		for _, arg := range args {
			if arg.Form == Closure {
				r.escape(arg)
			}
		}
		return r.doubleMember(double, "return_value")
	case double.stub.Form == Closure:
		return r.invoke(double.stub, args)
	}
	return double.stub
}
