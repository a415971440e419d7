// Package executor starts, stores and carries on runs. [Engine] is all that a face needs.
//
// A process that holds a run's [Lease] has a session, which executes the run in legs: each is one
// durable function from one stop to the next. Within a leg the interpreter runs the steps that are
// ready as a wave, commits what they wrote, and sends what they found to its owner. It can be replayed
// after a crash, so the names and the order of its durable steps are part of the stored format.
//
// Read engine.go, start.go, session.go and interpreter.go; then attempts.go, routing.go, history.go and
// stops.go; then decide.go, which stores a person's decision, and apply_decision.go, which carries it out.
// merge.go serves teams. A [Store] is either files (store_files.go) or a database that many
// machines share (shared_*.go, from shared_store.go on).
package executor
