// Package symbolic executes a test symbolically, to learn what it checks and whether it can fail.
//
// A [Tracer] follows a [testmodel.Test] as its runner would, through table rows, fixtures, hooks
// and helpers. It never enters the product's code: a call of the product gives a [Term] that
// records how the value was made. Each assertion becomes a [Check], whose condition has one form
// for all frameworks. A check whose condition does not depend on the product has a [Flaw], and so
// has a test with no sound check. Code that is not understood may assert, so it makes the [Trace]
// unknown and never flawed.
//
// The files, in reading order:
//
//   - The model: tracer, term, flaw, checks, diagnosis, limits.
//   - The runner: runner, tables, hooks, checkpoint, fixtures, handles.
//   - The languages: statements, loops, branches, exceptions, contexts, promises, expressions,
//     literals, names, members, assign, objects, gotypes, calls, invoke, escape.
//   - Assertions: assertions, fluent, relations, truth.
//   - Mocks: doubles, modulemocks.
//   - Libraries: libraries, librarycalls, collections, copies, stdlib.
package symbolic
