package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func (q *query) javaImport(node ir.Node, key string) Refs {
	outer := q.javaQualified(node, node.Text())
	if key == "*" {
		return outer
	}
	return outer.each(func(ref Ref) Refs {
		return q.member(node, ref, key, false).with(q.member(node, ref, key, node.Has(ir.Static)))
	}).orUnknown()
}

// javaQualified returns the package or class with a full name.
func (q *query) javaQualified(from ir.Node, dotted string) Refs {
	head, rest, _ := strings.Cut(dotted, ".")
	return q.dottedMember(from, external(head), rest)
}

// javaGlobal looks up a method, an inherited member or a class by its simple name.
func (q *query) javaGlobal(at ir.Node, name string) Refs {
	method := at.Kind() == ir.Name && isCalled(at)
	isType := !method && (at.Kind() == ir.TypeName || at.Role() == ir.Callee || at.Role() == ir.Decorator || (strs.IsCapitalised(name) && strings.ToUpper(name) != name))
	var guesses Refs
	for class := at.Enclosing(ir.Class); class.OK() && at.Role() != ir.Base; class = class.Enclosing(ir.Class) {
		found := q.classMember(at, Ref{Kind: Class, Node: class}, name, method).known()
		if len(found) > 0 && found[0].Kind == stored {
			return found
		}
		if method {
			guesses = guesses.with(found)
		}
	}
	u := q.unit(at.File())
	if variable := u.member(at.File().Root(), name, false); variable != nil {
		return storedIn(variable)
	}
	if !method && strs.IsCapitalised(name) {
		if class := q.javaClass(at, at.File().Root().Text(), name); class != nil {
			return class
		}
		if slices.Contains(javaLang, name) {
			return external("java.lang." + name)
		}
	}
	if !method && !strs.IsCapitalised(name) && (at.Role() == ir.Object || isType) { // a package or a primitive
		return external(name)
	}
	for _, wildcard := range u.allWildcards() {
		found := q.javaQualified(wildcard, wildcard.Text()).each(func(outer Ref) Refs { return q.member(at, outer, name, method) }).known()
		if len(found) > 0 && found[0].Kind == stored {
			return found
		}
		if wildcard.Has(ir.Static) != isType || (!method && at.Role() == ir.Object) {
			guesses = guesses.with(found)
		}
	}
	if guesses == nil {
		return external(name)
	}
	return guesses
}

// javaClass finds a top-level class of the project: beside the asking file's own
// sources if it is there, and else anywhere.
func (q *query) javaClass(from ir.Node, pkg, name string) Refs {
	if strings.HasPrefix(pkg, "java.") || strings.HasPrefix(pkg, "javax.") {
		return nil
	}
	own := from.File().Root().Text()
	root := strings.TrimSuffix(folderOf(from), strings.ReplaceAll(own, ".", "/"))
	folders := []string{path.Join(root, strings.ReplaceAll(pkg, ".", "/"))}
	if pkg == own {
		folders[0] = folderOf(from)
	}
	if main := strings.Replace(folders[0], "src/test/", "src/main/", 1); main != folders[0] {
		folders = append(folders, main)
	}
	for _, folder := range folders {
		if file := q.file(from, path.Join(folder, name+".java")); file != nil && file.Root().Text() == pkg {
			return q.javaClassIn(file, name)
		}
	}
	if files := q.declaringClass(pkg, name); len(files) > 0 {
		return q.javaClassIn(nearestFile(from.File(), files), name)
	}
	return nil
}

func (q *query) javaClassIn(file *ir.File, name string) Refs {
	if variable := q.unit(file).member(file.Root(), name, false); variable != nil && variable.Defs[0].Kind() == ir.Class {
		return storedIn(variable)
	}
	return nil
}

// javaPackage reads the package that a file declares, without parsing it.
func javaPackage(source string) string {
	var statement strings.Builder
	for source != "" && source[0] != ';' && source[0] != '{' {
		switch {
		case strings.HasPrefix(source, "/*"):
			_, source, _ = strings.Cut(source[2:], "*/")
			statement.WriteByte(' ')
		case strings.HasPrefix(source, "//"):
			source = strings.TrimLeftFunc(source, func(r rune) bool { return r != '\n' && r != '\r' })
		default:
			statement.WriteByte(source[0])
			source = source[1:]
		}
	}
	words := strings.Fields(statement.String())
	if at := slices.Index(words, "package"); at >= 0 {
		return strings.Join(words[at+1:], "")
	}
	return ""
}

// nearestFile returns the file whose path starts most like from's.
func nearestFile(from *ir.File, files []*ir.File) *ir.File {
	return slices.MaxFunc(files, func(a, b *ir.File) int { return commonPrefix(a.Path, from.Path) - commonPrefix(b.Path, from.Path) })
}
