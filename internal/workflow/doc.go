// Package workflow says what a run is: a task on its way to a branch that is fit to merge.
// It holds the data that is stored and shown, and runs nothing. Its JSON is a stored format.
//
// A [Run] is a [Plan], frozen at the start, and its [Progress]. Each attempt at a step leaves a
// [Record], and what a step writes is a [Layer], one commit. A step that finds a [Problem] sends it to
// its [Owner]. When no agent can go on, the run waits at a [Stop] for a person's [Decision].
// [Status] and [View] are what the faces show.
//
// Read run.go, record.go, problem.go, stop.go and decision.go, and then the sub-packages, of
// which each imports only those before it:
//
//   - graph reads a workflow file.
//   - steps does one attempt at one step: it asks an agent, or has the gate judge.
//   - executor stores runs, and takes them from step to step.
package workflow
