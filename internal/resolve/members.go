package resolve

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// member looks a name up in a value, for the code at from. It is nothing if the
// value is known not to have it. method chooses between Java's two kinds of name.
func (q *query) member(from ir.Node, object Ref, name string, method bool) Refs {
	if q.exhausted() {
		return nil
	}
	switch object.Kind {
	case External:
		return q.externalMember(from, object, name)
	case Module:
		return q.moduleMember(from, object, name)
	case Class, Instance, Function:
		return q.classMember(from, object, name, method)
	case Literal:
		if object.Node.Kind() == ir.Map && object.Node.File().Language == ir.JavaScript {
			return q.entry(object.Node, name)
		}
		return external(typeOf(object) + "." + name)
	}
	return unknown
}

// memberOfEach looks up a name that is no Java method's in each of several values.
func (q *query) memberOfEach(from ir.Node, objects Refs, name string) Refs {
	return objects.each(func(object Ref) Refs { return q.member(from, object, name, false) })
}

// dottedMember reads the members of a path such as "b.c", one within the other.
func (q *query) dottedMember(from ir.Node, objects Refs, dotted string) Refs {
	for dotted != "" {
		var name string
		name, dotted, _ = strings.Cut(dotted, ".")
		objects = q.load(q.memberOfEach(from, objects, name))
	}
	return objects
}

func (q *query) externalMember(from ir.Node, object Ref, name string) Refs {
	var language ir.Language
	if from.OK() {
		language = from.File().Language
	}
	switch language {
	case ir.JavaScript:
		switch {
		case object.Name == "window", object.Name == "globalThis", object.Name == "global":
			return external(name)
		case name == "default":
			return Refs{object}
		case object.Name == "module" && name == "exports", object.Name == "exports":
			return q.ownExports(from, object.Name, name)
		}
	case ir.Python:
		if object.Name == "builtins" {
			return external(name)
		}
	case ir.Java:
		if !object.Value && strs.IsCapitalised(name) && !strs.IsCapitalised(ir.LastPart(object.Name)) {
			if class := q.javaClass(from, object.Name, name); class != nil {
				return class
			}
		}
	}
	return external(object.Name + "." + name)
}

// entry returns what an object literal holds under a key.
func (q *query) entry(object ir.Node, key string) Refs {
	found := storedIn(q.unit(object.File()).member(object, key, false))
	for item := range object.Each(ir.Item) {
		if item.Kind() == ir.Pair && item.Text() == key {
			found = found.with(q.denote(item.Child(ir.Value)))
		} else if item.Kind() == ir.Spread {
			found = found.with(q.remember(question{item, memberOfModule, key}, func() Refs {
				return q.memberOfEach(item, q.value(item.Child(ir.Value)), key).known()
			}))
		}
	}
	return found
}

// classMember returns the nearest definition of a member, and all of a Java method's overloads.
func (q *query) classMember(from ir.Node, object Ref, name string, method bool) Refs {
	class := object.Node
	overloaded := method && class.File().Language == ir.Java
	found := q.ownMember(from, class, name, method)
	if found != nil && !overloaded {
		return found
	}
	if object.Kind == Function && (name == "bind" || name == "call" || name == "apply") {
		return external("Function." + name)
	}
	var inherited Refs
	for _, ancestor := range q.ancestors(class) {
		if ancestor.Kind != Class {
			inherited = inherited.with(q.member(from, ancestor, name, method))
			continue
		}
		if found = found.with(q.ownMember(from, ancestor.Node, name, method)); found != nil && !overloaded {
			break
		}
	}
	if found != nil {
		return found
	}
	if overloaded && q.accessedField(from, object, name) != nil {
		return nil // generated, rather than a library's
	}
	if field := q.embedded(class, name); field != nil {
		return field
	}
	return inherited
}

// accessedField returns the project's field that a Java getter or setter would be named after.
func (q *query) accessedField(from ir.Node, object Ref, accessor string) Refs {
	for _, prefix := range []string{"get", "set", "is"} {
		if rest, ok := strings.CutPrefix(accessor, prefix); ok && strs.IsCapitalised(rest) {
			accessor = strings.ToLower(rest[:1]) + rest[1:]
			break
		}
	}
	if found := q.classMember(from, object, accessor, false); len(found) > 0 && found[0].Kind == stored {
		return found
	}
	return nil
}

// embedded returns the Go field that is named after its type.
func (q *query) embedded(class ir.Node, name string) Refs {
	for base := range class.Each(ir.Base) {
		if class.File().Language == ir.Go && ir.LastPart(base.Text()) == name {
			return q.typed(base)
		}
	}
	return nil
}

func (q *query) ownMember(from, class ir.Node, name string, method bool) Refs {
	found := storedIn(q.unit(class.File()).member(class, name, method))
	if found == nil && class.File().Language == ir.Go && class.Kind() == ir.Class {
		return q.goMember(from, folderOf(class), class.File().Root().Text(), class.Text()+"."+name)
	}
	return found
}

func (q *query) moduleMember(from ir.Node, module Ref, name string) Refs {
	if module.Node.OK() && module.Node.File().Language == ir.JavaScript {
		return q.exported(module.Node, name)
	}
	if from.OK() && from.File().Language == ir.Go {
		return q.goMember(from, module.Path, "", name)
	}
	return q.pythonMember(from, module, name)
}
