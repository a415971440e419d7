// Package proof shows a flaw in a project's own running code, and replays that as a
// regression test.
//
// It starts a copy of the project in the sandbox, with no outside network, and sends
// it a harmless random marker. Lingflow itself observes the effect. A flaw is proven
// only if the marker has its effect, a control input has none, and the flaw's own
// statement ran.
//
// [Prove] uses the built-in harnesses, [ByHarness] one that a model wrote, and [Replay] a
// saved [Proof]. Read the files in this order:
//
//   - proof.go is the course of an attempt, and target.go the code that it must reach.
//   - workspace.go makes the copy, and witness.go adds statements that tell what ran.
//   - launch.go finds ways to start a program, with the variables of environment.go, and
//     application.go starts one. relay.go is lingflow's own process in the sandbox: it
//     forwards requests and runs seed.go. The scripts in drivers/ serve the project's code.
//   - plan.go lists the requests to try, from endpoints.go, prefixes.go, fields.go and
//     nested.go. search.go tries them as each visitor.go that login.go can sign in, some
//     with what credentials.go finds. request.go encodes one.
//   - probe.go sends values in one request, oracle.go and oracle_sql.go look for their
//     effect, and peers.go tells it from the effect of another finding.
//   - harness.go calls a function in place of a route, and vet.go checks a model's harness.
//   - replay.go loads a saved proof and runs it again.
package proof
