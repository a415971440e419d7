package symbolic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// isOperand reports whether a call is made for its value, as NumPy's log is.
func isOperand(call ir.Node) bool {
	parent := call.Parent()
	if parent.Kind() == ir.Binary {
		return !strs.OneOf(parent.Text(), "&&", "||")
	}
	return call.Role() == ir.Arg || call.Role() == ir.Object || parent.Kind() == ir.Assign || parent.Kind() == ir.ForEach
}

// isNoOp reports whether a call leaves a test as good as empty.
func isNoOp(callee *Term) bool {
	return callee.owner == ofLibrary && callee.Form != Closure &&
		(isLogging(callee.name()) || strs.OneOf(callee.name(), "Parallel", "Helper", "resolve") || callee.path == doneHandle)
}

func (r *run) callLibrary(node ir.Node, callee *Term, args []*Term) *Term {
	holder := callee.within
	if callee.Form != Access {
		holder = nil
	}
	switch {
	case callee.path == "console.assert":
		r.recordFlaw(node, SwallowedFailure)
		return undefined()
	case isPrinting(node, callee, holder):
		r.logCalls++
		return undefined()
	case strs.OneOf(callee.path, "warnings.simplefilter", "warnings.filterwarnings") && len(args) > 0 && args[0].Text == "error":
		r.markUnknown() // any warning now fails the test
	case callee.path == "util.promisify" && len(args) == 1 && args[0].Form == Symbol:
		return args[0]
	case checksExitStatus(callee, args):
		r.markUnknown()
	case callee.path == "recover":
		return r.operation("recovered", cmp.Or(r.lastCall, &Term{origin: fromAmbient}))
	case callee.path == "Promise" && len(args) == 1 && args[0].Form == Closure:
		return r.newPromise(args[0])
	case strs.OneOf(callee.path, "setTimeout", "setImmediate", "setInterval") && r.endsBeforeTimers():
		return undefined()
	}
	if original := copiedBy(callee, args); original != nil && original.OfProduct() {
		return r.copied(r.callPlain(node, callee, holder, args), original)
	}
	if t := r.predicate(callee, args); t != nil {
		return t
	}
	if t := r.collection(node, callee, args); t != nil {
		return t
	}
	return r.callPlain(node, callee, holder, args)
}

// keepWritten makes the literals that are written to a library's buffer a part of it, so that
// two inputs which one helper builds are not taken for the same.
func keepWritten(buffer, method *Term, args []*Term) {
	const maxWritten = 64
	if buffer.Form == Invocation && buffer.owner == ofLibrary && len(buffer.Parts) < maxWritten &&
		len(args) == 1 && args[0].Form == Literal && strs.HasPrefix(strings.ToLower(method.Text), "append", "write") {
		buffer.Parts = append(slices.Clip(buffer.Parts), args[0])
	}
}

// checksExitStatus reports whether a call runs a program, and throws if that program says that it failed.
func checksExitStatus(callee *Term, args []*Term) bool {
	isChecked := slices.ContainsFunc(args, func(arg *Term) bool { return arg.Form == Entry && arg.Text == "check" && decide(arg.Parts[0]) != never })
	hasCallback := slices.ContainsFunc(args, func(arg *Term) bool { return arg.Form == Closure })
	return strs.OneOf(callee.path, "subprocess.check_call", "subprocess.check_output") || callee.path == "subprocess.run" && isChecked ||
		strs.HasPrefix(callee.path, "child_process.exec") && !hasCallback
}

// callPlain follows a library call of which we know only its kind.
func (r *run) callPlain(node ir.Node, callee, holder *Term, args []*Term) *Term {
	t := r.invocation(node, callee, args)
	t.owner = ofLibrary
	t.origin |= fromLibrary | r.readsOutside(callee)
	if callee.Form == Symbol && callee.FromProduct() {
		r.noteProductCall()
	}
	given := &Term{Text: "argument", origin: t.origin, owner: ofLibrary}
	for _, part := range t.Parts {
		if part.owner > ofLibrary || (part.Form == Access && part.within.owner > ofLibrary) {
			given.owner, t.owner = ofProduct, ofProduct // the library may hand the product's values on
		}
	}
	if holder != nil && r.holdsCode(holder, 0) {
		given.owner, t.owner = ofUnknown, ofUnknown
	}
	for _, arg := range args {
		r.passToLibrary(arg, t, given)
	}
	if holder != nil && !isReader(callee.Text) {
		r.mutate(holder, args...)
		keepWritten(holder, callee, args)
	} else if t.origin&fromAmbient != 0 {
		r.epoch++
	}
	if t.owner == ofProduct && isValueFunction(callee) {
		t.owner = ofLibrary
	}
	return t
}

// passToLibrary gives an argument to a library's function, whose result is t.
func (r *run) passToLibrary(arg, t, given *Term) {
	if arg.Form == Entry {
		arg = arg.Parts[0]
	}
	switch {
	case arg.Form == Closure || arg.Form == Double || isAssertion(arg.name()) && arg.Form != Invocation:
		t.origin |= r.mayThrow(func() { t.origin |= r.callBack(arg, given).origin }).origin &^ fromAmbient
		if t.FromProduct() {
			t.owner = max(t.owner, ofProduct)
		}
	case arg.path == doneHandle && !given.FromProduct():
	case isTestHandle(arg), r.holdsCode(arg, 0):
		r.escape(arg)
		t.origin |= fromProduct
	case arg.backing().mutable() && given.FromProduct() && !onlyReads(t.name()):
		r.escape(arg)
	case arg.mutable() && arg.within == nil:
		arg.within = t
		if !onlyReads(t.name()) {
			r.mutate(arg, given)
		}
	}
}

// readsOutside takes a file that the test did not write as a part of the product.
func (r *run) readsOutside(callee *Term) origin {
	if callee.origin&fromAmbient == 0 {
		return 0
	}
	name := strings.ToLower(callee.name())
	r.wroteFiles = r.wroteFiles || strs.Contains(name, "temp", "write", "mkdir", "create") || strings.Contains(callee.path, "tmp")
	if !r.wroteFiles && (strs.HasPrefix(name, "open", "read", "exists", "stat", "glob", "listdir", "walk", "isfile", "isdir", "is_", "getresource", "access", "file")) {
		return fromProduct
	}
	return 0
}

// isPrinting reports whether a library's call only prints or logs.
func isPrinting(node ir.Node, callee, holder *Term) bool {
	if !isLogging(callee.name()) || strings.HasPrefix(callee.name(), "Fprint") || isOperand(node) {
		return false
	}
	isNamesake := callee.path == "dir" || strs.HasPrefix(callee.path, "Math", "math", "java.lang.Math")
	return !isNamesake && (holder == nil || holder.origin&fromAmbient != 0)
}
