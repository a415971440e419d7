package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// invoke follows one of the tests' own functions.
func (r *run) invoke(closure *Term, args []*Term) *Term { return r.enter(closure, args, nil) }

// startHelper follows a call of a helper. A coroutine that is handed to other code runs
// when that code likes, so the order of its effects is not the order of the source.
func (r *run) startHelper(call ir.Node, helper *Term, args []*Term) (result *Term) {
	if helper.Def.DecoratorNamed("contextmanager", "asynccontextmanager").OK() {
		r.markUnknown() // it is entered later, around code that is not followed with it
	}
	if r.language != ir.Python || !helper.Def.Has(ir.Async) || call.Parent().Kind() == ir.Await || testmodel.LastName(call.Parent()) == "run" {
		return r.invoke(helper, args)
	}
	r.maybe(&Term{origin: fromAmbient}, func() { result = r.invoke(helper, args) })
	return result
}

func (r *run) enter(closure *Term, args []*Term, onYield func(*Term)) *Term {
	closure.invoked = true
	r.lookAt(closure.Def)
	if !closure.Def.Child(ir.Body).OK() || len(r.active) >= maxDepth || r.recursions(closure.Def) > 1 || r.isTooFar(closure.Def) {
		r.markUnknown()
		return unknown(closure.Text)
	}
	f := &frame{fn: closure.Def, outer: closure.frame, this: closure.this, onYield: onYield, callbacks: r.callbacks}
	if f.outer == nil {
		f.outer = r.globals
	}
	caller, guards, site := r.frame, len(r.guards), r.site
	r.frame = f
	r.active = append(r.active, f.fn)
	r.bindParameters(f, args)
	r.block(f.fn.Child(ir.Body))
	r.guards = r.guards[:guards]
	pending := r.exit
	for _, deferred := range slices.Backward(f.deferred) {
		r.exit = stay
		deferred()
	}
	if r.exit = stay; pending == abort {
		r.exit = abort
	}
	r.active = r.active[:len(r.active)-1]
	r.frame, r.site = caller, site
	return f.value()
}

func (r *run) recursions(fn ir.Node) (count int) {
	for _, active := range r.active {
		if active == fn {
			count++
		}
	}
	return count
}

func (f *frame) value() *Term {
	switch {
	case f.yielded != nil:
		t := sequence(f.yielded...)
		t.open = true
		return t
	case f.result == nil:
		return undefined()
	}
	return f.result
}

func (r *run) bindParameters(f *frame, args []*Term) {
	params := slices.Collect(f.fn.Each(ir.Parameter))
	if receiver := f.fn.Child(ir.Receiver); receiver.OK() && f.this != nil {
		r.bind(receiver, f.this)
	}
	if f.fn.TakesSelf() && f.this != nil && (f.this.Form == object || f.fn.DecoratorNamed("classmethod").OK()) {
		r.bind(params[0], f.this)
		params = params[1:]
	}
	for result := range f.fn.Each(ir.Result) {
		if result.Text() != "" {
			r.bind(result, zero(result.Child(ir.Type)))
		}
	}
	plain, named := splitArguments(args)
	for i, param := range params {
		given := slices.IndexFunc(named, func(arg *Term) bool { return arg.Text == param.Text() })
		switch {
		case param.Has(ir.Rest) && param.Has(ir.Named) && len(plain) > 0 && plain[len(plain)-1].Is("..."):
			r.bind(param, r.operation("named", slices.Concat(named, plain[len(plain)-1:])...))
		case param.Has(ir.Rest) && param.Has(ir.Named):
			r.bind(param, record(named...))
		case len(plain) > 0 && plain[min(i, len(plain)-1)].Is("..."):
			r.bind(param, r.element(plain[min(i, len(plain)-1)].Parts[0], "item"))
		case param.Has(ir.Rest) && r.language == ir.Java && len(plain) == i+1 && plain[i].Form != Literal:
			r.bind(param, plain[i]) // it may be the array itself
		case param.Has(ir.Rest):
			r.bind(param, sequence(plain[min(i, len(plain)):]...))
		case given >= 0:
			r.bind(param, named[given].Parts[0])
			named = slices.Delete(named, given, given+1)
		case i < len(plain):
			r.bind(param, plain[i])
		default:
			r.bind(param, r.eval(param.Child(ir.Value)))
		}
	}
}

func splitArguments(args []*Term) (plain, named []*Term) {
	for _, arg := range args {
		if arg.Form == Entry {
			named = append(named, arg)
		} else {
			plain = append(plain, arg)
		}
	}
	return plain, named
}

func firstArgument(args []*Term) *Term {
	if len(args) == 0 {
		return undefined()
	}
	return args[0]
}

// option returns a named argument, or nil.
func option(args []*Term, names ...string) *Term {
	for _, arg := range args {
		if arg.Form == Entry && slices.Contains(names, arg.Text) {
			return arg.Parts[0]
		}
	}
	return nil
}

// callBack follows a function that other code calls, if and when it likes, with values like given.
func (r *run) callBack(callback, given *Term) *Term {
	if callback.Form != Closure {
		if isTestHandle(callback) || callback.Form == Double {
			r.escape(callback)
		} else if callback.owner == ofProduct {
			r.noteProductCall()
		} else if isAssertion(callback.name()) || callback.owner == ofUnknown {
			r.markUnknown()
		}
		return r.operation("result", callback, given)
	}
	var args []*Term
	for param := range callback.Def.Each(ir.Parameter) {
		switch {
		case takesTestHandle(param):
			args = append(args, r.external("testing.T"))
		case param.Has(ir.Rest):
			args = append(args, r.operation("...", given))
		case len(args) == 0:
			args = append(args, given)
		default:
			args = append(args, r.operation("other", given, number(float64(len(args)))))
		}
	}
	var result *Term
	r.callbacks++
	r.maybe(&Term{origin: given.origin}, func() {
		result = r.invoke(callback, args)
		r.exit = stay
	})
	r.callbacks--
	if given.owner == ofProduct {
		r.escape(result)
	}
	return result
}
