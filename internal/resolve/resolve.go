// Package resolve says what names mean: their variables, the definitions and
// library names that they refer to, their types, and the call graph.
//
// Answers are worked out on demand, ignore the order of statements, and do not
// depend on the order of questions. An [Index] is safe for concurrent use.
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
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// Index answers questions about the names of one project. The slices that it
// returns are shared, and must not be changed.
type Index struct {
	*knowledge
	journal *journal // nil unless a [Watcher] owns the index
}

// knowledge is what a project's indexes share.
type knowledge struct {
	project  *project.Project
	units    sync.Map // *ir.File to *unit
	numbered sync.Map // number to *unit
	count    atomic.Int32
	memos    sync.Map // memoKey to *memoEntry
}

// Of returns the project's one index.
func Of(p *project.Project) *Index {
	return project.Shared(p, func() *Index { return &Index{knowledge: &knowledge{project: p}} })
}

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
	var found []*Variable
	for _, ref := range x.ask(func(q *query) Refs { return q.pastImports(q.denote(expr)) }) {
		if ref.Kind == stored {
			found = append(found, x.unit(ref.Node.File()).variable(ref.Node))
		}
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

// Results returns what calling a Func may give, as its first result.
func (x *Index) Results(function ir.Node) Refs {
	return x.ask(func(q *query) Refs { return q.results(function, 0) })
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
	return classOf(function)
}

// classOf returns the Class in whose body a definition stands.
func classOf(member ir.Node) ir.Node {
	if class := member.Parent().Parent(); class.Kind() == ir.Class && member.Parent().Role() == ir.Body {
		return class
	}
	return ir.Node{}
}

type memoKey struct {
	topic, subject string
	watched        bool
}

// memo computes something about the project once. compute must not ask for it.
func memo[T any](x *Index, topic, subject string, compute func() T) T {
	key := memoKey{topic, subject, x.journal != nil}
	found, known := x.memos.Load(key)
	if !known {
		found, _ = x.memos.LoadOrStore(key, &memoEntry[T]{})
	}
	kept := found.(*memoEntry[T])
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.done {
		x.journal.add(kept.trail...)
		return kept.value
	}
	start := x.journal.begin()
	kept.value = compute()
	kept.trail, kept.done = x.journal.end(start), true
	return kept.value
}

type memoEntry[T any] struct {
	mu    sync.Mutex
	done  bool
	value T
	trail []reading
}
