package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// define follows the declaration of a function or class inside another.
func (r *run) define(node ir.Node) {
	if variable := r.index.Variable(node); variable != nil {
		t := r.definition(node, r.frame)
		if t.Form == class && r.language == ir.Python {
			r.runClassBody(t)
		}
		r.set(r.cellOf(variable), r.decorated(t))
	}
}

func (r *run) definition(node ir.Node, home *frame) *Term {
	if node.Kind() == ir.Class {
		t := &Term{Form: class, Text: node.Text(), Def: node, frame: home}
		if home.fn.OK() && r.inheritsProduct(node) { // the product may act when it is subclassed
			r.usedProduct, r.lastValue, t.origin = true, productValue(node.Text()), fromProduct
		}
		return t
	}
	t := &Term{Form: Closure, Text: node.Text(), Def: node, frame: home, this: home.this}
	if r.phase == inBody && r.deadBecause == Sound && home != r.globals && len(r.closures) < maxRows {
		r.closures = append(r.closures, t)
	}
	return t
}

// decorated applies the decorators that may change or register a definition.
func (r *run) decorated(t *Term) *Term {
	for d := range t.Def.Each(ir.Decorator) {
		if r.language == ir.Java || strs.OneOf(testmodel.LastName(d), "staticmethod", "classmethod", "contextmanager", "asynccontextmanager",
			"dataclass", "fixture", "wraps", "cache", "lru_cache") && !r.isOwnDecorator(d) {
			continue
		}
		if r.evaluating[d] { // a function with the name of its decorator
			return unknown(t.Text)
		}
		r.evaluating[d] = true
		decorate := r.eval(d)
		delete(r.evaluating, d)
		t = r.dispatch(d, decorate, []*Term{t})
	}
	return t
}

func (r *run) thisValue(node ir.Node) *Term {
	switch this := r.frame.this; {
	case this == nil:
		return unknown("this")
	case node.Text() == "super":
		return r.superOf(node)
	default:
		return this
	}
}

// superOf returns "this" as the parent of the class around node sees it.
func (r *run) superOf(node ir.Node) *Term {
	parents := r.supertypes(node.Enclosing(ir.Class))
	switch {
	case len(parents) == 0 || r.frame.this == nil:
		return unknown("super")
	case parents[0].Kind == resolve.Class && r.isTestSide(parents[0].Node.File().Path):
		r.frame.this.field("")
		return &Term{Form: object, Def: parents[0].Node, fields: r.frame.this.fields, this: r.frame.this}
	}
	return r.termFor(parents[:1], "super")
}

// findLineage returns a class and those of its ancestors that the tests define.
func (t *Tracer) findLineage(class ir.Node) []ir.Node {
	classes := []ir.Node{class}
	if class.Child(ir.Base).OK() {
		for _, parent := range t.supertypes(class).Nodes(resolve.Class) {
			if t.isTestSide(parent.File().Path) {
				classes = append(classes, parent)
			}
		}
	}
	return classes
}

type classMember struct {
	class ir.Node
	name  string
}

// membersOf returns a class's own methods and fields by name.
func membersOf(class ir.Node) map[string][]ir.Node {
	members := map[string][]ir.Node{}
	for member := range class.Child(ir.Body).Children() {
		if member.Kind() == ir.Func {
			members[member.Text()] = append(members[member.Text()], member)
		} else if name := member.Child(ir.Target).Text(); member.Kind() == ir.Assign {
			members[name] = append(members[name], member)
		}
	}
	return members
}

func (r *run) inheritsProduct(class ir.Node) bool {
	if !class.Child(ir.Base).OK() {
		return false
	}
	parents := r.supertypes(class)
	return len(parents) == 0 && r.language != ir.Go || slices.ContainsFunc(parents, func(parent resolve.Ref) bool {
		if parent.Kind == resolve.Class {
			return !r.isTestSide(parent.Node.File().Path) && !parent.Node.Has(ir.Abstract)
		}
		return r.language != ir.Go && r.libraryKind(parent.Name) == unknownLibrary
	})
}

func (r *run) objectMember(node ir.Node, holder *Term, name string) *Term {
	if !holder.Def.OK() && holder.fieldValue(name) == nil || holder == r.self && r.isTemplate() && !isAssertion(name) {
		return unknown(name)
	}
	if holder.fieldValue(name) != nil {
		return r.libraryValue(r.derive(Access, name, []*Term{holder}))
	}
	if r.language == ir.Java && node.OK() && node.Role() != ir.Callee && !strings.Contains(node.Source(), "::") {
		if found := r.definitions(node); len(found) > 0 && (holder == r.self || holder.Form == class) {
			return r.read(found[0], node)
		}
	}
	for _, class := range r.lineage(holder.Def) {
		for _, member := range r.membersOf(class)[name] {
			if member.Kind() == ir.Func && (r.language != ir.Java || !node.OK() || node.Role() == ir.Callee || strings.Contains(node.Source(), "::")) {
				return r.method(holder, member)
			}
			if member.Kind() == ir.Assign {
				return r.declaredField(holder, member)
			}
		}
	}
	return r.inheritedMember(holder, name)
}

// isTemplate reports whether the test's class is written to be extended, so that
// its fields and methods may be other than they seem.
func (r *run) isTemplate() bool {
	class := r.self.Def
	return r.language == ir.Python && class.OK() && (strs.Contains(class.Text(), "Mixin", "Base", "Abstract") || r.hasSubclass(class))
}

func (r *run) method(holder *Term, fn ir.Node) *Term {
	if holder.this != nil {
		holder = holder.this
	}
	if holder != r.self && slices.ContainsFunc(slices.Collect(fn.Each(ir.Decorator)), r.isOwnDecorator) {
		return unknown(fn.Text())
	}
	home := holder.frame
	if home == nil {
		home = r.globals
	}
	t := &Term{Form: Closure, Text: fn.Text(), Def: fn, frame: home, this: holder}
	if fn.Has(ir.Accessor) || fn.DecoratorNamed("property", "cached_property").OK() {
		return r.invoke(t, nil)
	}
	return t
}

func (r *run) declaredField(holder *Term, field ir.Node) *Term {
	name := field.Child(ir.Target).Text()
	variable := r.index.Variable(field.Child(ir.Target))
	switch {
	case r.language == ir.Go && !holder.escaped && holder != r.self:
		holder.field(name).value = zero(field.Child(ir.Type))
		return holder.fieldValue(name)
	case !field.Child(ir.Value).OK() || variable == nil:
		return r.ofType(field.Child(ir.Type), name)
	}
	value := r.read(variable, field)
	if holder == r.self && r.language == ir.Python && (value.isNull() || value.path == "NotImplemented") {
		return unknown(name) // a placeholder, which a subclass in another file fills
	}
	if holder.Form == object && r.language == ir.Python && value.Form == Closure {
		return unknown(name) // it becomes a method, and takes the object first
	}
	if len(variable.Defs) > 1 || holder.escaped || holder.Form == class && r.usedProduct {
		if r.escape(value); value.Form == Literal {
			return r.libraryValue(productValue(name))
		}
	}
	return value
}

func (r *run) inheritedMember(holder *Term, name string) *Term {
	refs := r.inherited(classMember{holder.Def, name})
	if functions := refs.Nodes(resolve.Function); len(functions) > 0 && r.isTestSide(functions[0].File().Path) {
		return r.method(holder, functions[0])
	}
	if len(refs) > 0 && refs[0].Kind == resolve.External && !refs[0].Value {
		if strings.Contains(refs[0].Name, "testify/mock.") {
			return r.doubleMember(r.doubleOf(holder), name)
		}
		if holder != r.self {
			r.escape(holder) // the inherited method may call the overriding ones
		}
		// A library's base class has the methods that we know. Anything else was set by code that we did not see.
		if r.language != ir.Python || isAssertion(name) || isTestCaseMethod(name) {
			return r.termFor(refs, name)
		}
	}
	t := r.derive(Access, name, []*Term{holder})
	t.origin, t.owner = fromProduct, ofUnknown
	if r.inheritsProduct(holder.Def) && holder != r.self {
		t.owner = ofProduct
	}
	return t
}

func isTestCaseMethod(name string) bool {
	return strs.OneOf(name, "fail", "subTest", "skipTest", "addCleanup", "enterContext", "id", "setUp", "tearDown") || strings.HasPrefix(name, "failIf") ||
		strings.HasPrefix(name, "failUnless")
}

// construct makes an instance of one of the tests' classes.
func (r *run) construct(class *Term, args []*Term) *Term {
	t := &Term{Form: object, Text: class.Text, Def: class.Def, frame: class.frame, nonNull: true, origin: class.origin}
	var constructor ir.Node
	for _, candidate := range r.lineage(class.Def) {
		for member := range candidate.Child(ir.Body).Children() {
			if member.Has(ir.Constructor) && (!constructor.OK() || r.language == ir.Java && member.Count(ir.Parameter) == len(args)) {
				constructor = member
			}
		}
	}
	if r.language == ir.Java || r.language == ir.JavaScript {
		r.initialiseFields(t)
	}
	if constructor.OK() {
		for i, param := range slices.Collect(constructor.Each(ir.Parameter)) {
			if param.Has(ir.Field) && i < len(args) {
				t.field(param.Text()).value = args[i]
			}
		}
		if constructor.Child(ir.Body).OK() {
			r.invoke(r.method(t, constructor), args)
		}
	} else {
		r.fill(t, fieldNames(class.Def), args)
	}
	t.Parts = args
	for _, arg := range args {
		t.origin |= arg.origin
	}
	if r.inheritsProduct(class.Def) {
		r.noteProductCall()
		r.escape(t)
	}
	return t
}

func (r *run) initialiseFields(t *Term) {
	outer := r.frame
	r.frame = &frame{outer: t.frame, this: t, callbacks: r.callbacks}
	for member := range t.Def.Child(ir.Body).Children() {
		if member.Kind() == ir.Assign && !member.Has(ir.Static) && member.Child(ir.Value).OK() {
			t.field(member.Child(ir.Target).Text()).value = r.eval(member.Child(ir.Value))
		} else if member.Kind() == ir.Block {
			r.block(member)
		}
	}
	r.frame = outer
}

// fill gives arguments to the fields of a class that has no constructor of its own.
func (r *run) fill(t *Term, names []string, args []*Term) {
	for i, arg := range args {
		if arg.Form == Entry {
			t.field(arg.Text).value = arg.Parts[0]
		} else if i < len(names) {
			t.field(names[i]).value = arg
		}
	}
}

// callMethods follows each method of an object that the product was given, once for its class.
func (r *run) callMethods(t *Term) {
	for _, method := range r.methodsOf(t.Def) {
		if !method.Has(ir.Constructor) && method.Child(ir.Body).OK() && !r.evaluating[method] {
			r.evaluating[method] = true
			r.callBack(&Term{Form: Closure, Def: method, frame: t.frame, this: t}, productValue("argument"))
		}
	}
}

func (t *Tracer) findMethods(class ir.Node) (methods []ir.Node) {
	for _, class := range t.lineage(class) {
		if class.OK() && class.File().Language == ir.Go {
			methods = append(methods, t.goMethods(class.File().Root())[class.Text()]...)
			continue
		}
		methods = append(methods, lists.Filter(slices.Collect(class.Child(ir.Body).Children()), func(member ir.Node) bool { return member.Kind() == ir.Func })...)
	}
	return methods
}

// goMethods returns a file's methods by their receiver's type.
func goMethods(module ir.Node) map[string][]ir.Node {
	methods := map[string][]ir.Node{}
	for fn := range module.Children() {
		if owner := fn.Child(ir.Receiver).Child(ir.Type).Text(); fn.Kind() == ir.Func {
			methods[owner] = append(methods[owner], fn)
		}
	}
	return methods
}

func (r *run) anonymous(node ir.Node) *Term {
	t := r.construct(r.definition(node.Child(ir.Body), r.frame), r.arguments(node))
	if base := r.eval(node.Child(ir.Callee)); base.owner != ofLibrary || base.Form == class {
		r.escape(t)
	}
	for _, method := range r.methodsOf(t.Def) {
		r.definition(method, r.frame)
	}
	return t
}

// runClassBody follows what Python runs when it meets a class: the bases, the values
// of the fields, and the decorators of the methods. Any of them may be the subject.
func (r *run) runClassBody(class *Term) {
	expressions := slices.Collect(class.Def.Each(ir.Base))
	for member := range class.Def.Child(ir.Body).Children() {
		expressions = slices.AppendSeq(expressions, member.Each(ir.Decorator))
		if member.Kind() == ir.Assign {
			expressions = append(expressions, member.Child(ir.Value))
		}
	}
	for _, expr := range expressions {
		if value := r.eval(expr); value.OfProduct() || value.FromProduct() && expr.Role() == ir.Base {
			class.origin |= fromProduct
			r.noteAction()
		}
	}
}

// isOwnDecorator reports whether the project defines a decorator, whatever library's it is named like.
func (r *run) isOwnDecorator(d ir.Node) bool {
	if r.language != ir.Python {
		return false
	}
	if d.Kind() == ir.Call {
		d = d.Child(ir.Callee)
	}
	refs := r.resolved(d)
	return len(refs) > 0 && (refs[0].Kind == resolve.Function || refs[0].Kind == resolve.Class) && !r.isTestSide(refs[0].Node.File().Path)
}
