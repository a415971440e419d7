// Package steps does one attempt at one step of a run. It changes no run and moves no branch:
// it returns a [Result], with edits and problems, for the executor to act on.
//
// A [Type] is a kind of step, built in or from [Register]. Its function is given a [Step], which
// offers a workspace, an agent, a prompt and the gate. [Environment.Perform] is the way in.
//
// Read registry.go, perform.go and step.go, and then what all types build on: ask.go, write.go and
// scope.go for agents, prompt.go, judge.go and run_tests.go. Each type has a file of its name. In the
// default workflow's order, they are base.go, spec.go, approval.go, tests.go, consistency.go, red.go,
// code.go, gate.go with gate_*.go, review.go and cleanup.go.
package steps
