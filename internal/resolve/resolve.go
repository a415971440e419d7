// Package resolve says what names mean: their variables, the definitions and
// library names that they refer to, their types, and the call graph.
//
// Answers are worked out on demand, ignore the order of statements, and do not
// depend on the order of questions. An [Index] is safe for concurrent use.
//
// # Reading order
//
//   - resolve.go, ref.go and variable.go hold the main questions and their answers.
//   - unit.go, bind.go and fields.go tie one file's names to its variables.
//   - query.go bounds and remembers the work. value.go evaluates an expression, through
//     stored.go (variables), members.go, types.go and results.go (calls).
//   - calls.go, callers.go and hierarchy.go are the call graph. They find other files
//     through search.go, by the names that subjects.go lists.
//   - imports.go leads to each language's own file, and config.go to the project's
//     configuration: tsconfig.go, workspace.go and gomod.go.
//   - watch.go records the premises (premise.go) that an answer rests on, and outline.go
//     tells which of them an edit changes. The gate's cache is built on the two.
//
// # External names
//
// What the project does not define has one spelling, however it was imported:
//
//	os.path.join                      Python: module, then members
//	child_process.exec                JavaScript: no "node:", no ".default"
//	database/sql.DB.Query             Go: import path without major version; no pointers
//	java.sql.Statement.executeQuery   Java: java.lang is spelled out
//	eval, Math.random, len            built-ins and globals: no "builtins.", "window.", "globalThis."
//	sqlite3.connect().cursor().execute   "()" is the result of a call, awaited or not
//	net.SplitHostPort()#1             Go's later results count from 0
//	os.environ[]                      "[]" is an element, by index or iteration
//	requests.Session.get              an instance is spelled as its class
//
// An instance comes from a declared type, from "new", from a Go literal, or in
// Python and JavaScript from calling a capitalised name. A member that a project's
// class inherits from a library's is spelled as the library's. Literals have the
// types str, bytes, list and dict; String, Array, Object and RegExp; or java.lang.String.
// A name that wildcard imports may supply gets one spelling for each of them.
package resolve

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// Index answers questions about the names of one project. The slices that it
// returns are shared, and must not be changed.
type Index struct {
	*shared
	recorder *recorder // nil unless a [Watcher] owns the index
}

// shared is what a project's indexes share.
type shared struct {
	project  *project.Project
	units    sync.Map // *ir.File to *unit
	numbered sync.Map // number to *unit
	count    atomic.Int32
	memos    sync.Map // memoKey to *memoEntry
}

// Of returns the project's one index.
func Of(p *project.Project) *Index {
	return project.Shared(p, func() *Index { return &Index{shared: &shared{project: p}} })
}

// Partial reports whether the project is one that there is no time to read all of.
func (x *Index) Partial() bool { return x.project.Partial }

// Variable returns the variable that a Name, Param, Func, Class or Import is bound
// to, or nil. An imported name is a variable of the importing file; Go's package
// scope and Java's inherited fields are looked up in other files.
func (x *Index) Variable(node ir.Node) *Variable {
	if !node.OK() {
		return nil
	}
	if variable := x.unit(node.File()).variable(node); variable != nil || node.Kind() != ir.Name {
		return variable
	}
	if language := node.File().Language; language == ir.Go || language == ir.Java {
		if found := x.Definitions(node); len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

// Definitions returns the variables, fields, functions and classes that a Name or
// Member stands for, where they are defined: imports and re-exports are followed,
// assignments are not.
func (x *Index) Definitions(expr ir.Node) []*Variable {
	return x.variables(func(q *query) Refs { return q.denote(expr) })
}

// Holders returns the variables that hold a member of ref, as [Index.Definitions]
// does for a written Member. from is code that uses ref: a package has no node of its own.
func (x *Index) Holders(from ir.Node, ref Ref, name string) []*Variable {
	return x.variables(func(q *query) Refs { return q.member(cmp.Or(ref.Node, from), ref, name, false) })
}

// variables returns the variables among an answer, with imports followed.
func (x *Index) variables(work func(*query) Refs) []*Variable {
	var found []*Variable
	for _, def := range x.ask(func(q *query) Refs { return q.pastImports(work(q)) }).Nodes(stored) {
		found = append(found, x.unit(def.File()).variable(def))
	}
	return found
}

// Resolve returns what an expression may be, which is also its type: an [Instance]
// of a project's class, or an [External] one. Given a Param or a TypeName it
// answers for a value of that type, and given an Import for what is imported.
// An argument is not followed into a parameter.
func (x *Index) Resolve(expr ir.Node) Refs {
	return x.ask(func(q *query) Refs { return q.value(expr) })
}

// Member returns what a member of ref may be, inherited ones and overloads included.
func (x *Index) Member(ref Ref, name string) Refs {
	return x.ask(func(q *query) Refs {
		return q.load(slices.Concat(q.member(ref.Node, ref, name, true).known(), q.member(ref.Node, ref, name, false).known()))
	})
}

// MemberFor is [Index.Member] for the code at from, and answers for a package too.
func (x *Index) MemberFor(from ir.Node, ref Ref, name string) Refs {
	if ref.Node.OK() {
		return x.Member(ref, name)
	}
	return x.ask(func(q *query) Refs { return q.load(q.member(from, ref, name, false).known()) })
}

// Supertypes returns all that a Class extends, implements or embeds, nearest first.
func (x *Index) Supertypes(class ir.Node) Refs {
	return x.ask(func(q *query) Refs { return q.ancestors(class) }).known()
}

// Owner returns the Class that a Func is a method of, in Go too, or the absent node.
func (x *Index) Owner(function ir.Node) ir.Node {
	if receiver := function.Child(ir.Receiver); receiver.OK() {
		if refs := x.Resolve(receiver); refs[0].Kind == Instance {
			return refs[0].Node
		}
	}
	return function.DeclaringClass()
}
