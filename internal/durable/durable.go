// Package durable runs a function so that a crash repeats none of its finished
// steps. It is the only door to DBOS.
//
// An [Engine] runs a [Func], which takes its steps with [Do]. [SQLite] is the engine for one
// machine and [Postgres] for many; dbos.go holds what they share.
package durable

import (
	"context"
	"encoding/json"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
)

// Func is a durable function. After a crash it is called again with the input of
// its first call, so it must take the same steps for the same results.
type Func func(flow *Flow, input json.RawMessage) (json.RawMessage, error)

// Engine runs durable functions.
type Engine interface {
	// Run starts the execution with this id, or takes it up where it stopped, or
	// returns the result that it had. An error is never a result: the execution
	// stays where it was, for the next Run.
	Run(ctx context.Context, id string, input json.RawMessage, fn Func) (json.RawMessage, error)
}

// Flow is one execution.
type Flow struct {
	ctx dbos.Context
	// park reports an error, and returns once nothing more can be checkpointed.
	park func(error)
}

// Step is a piece of work whose result is checkpointed as JSON. One that fails
// or is cut off leaves no checkpoint, and so may run more than once.
type Step[T any] struct {
	Name string
	Run  func() (T, error)
}

// Do runs steps at the same time, and returns their results in order.
func Do[T any](flow *Flow, steps ...Step[T]) ([]T, error) {
	outcomes := make([]<-chan dbos.StepOutcome[T], len(steps))
	for index, step := range steps {
		var err error
		outcomes[index], err = dbos.Go(flow.ctx, func(context.Context) (T, error) {
			result, err := step.Run()
			if err != nil {
				flow.park(err)
			}
			return result, err
		}, dbos.WithStepName(step.Name))
		if err != nil {
			return nil, err
		}
	}
	results := make([]T, len(steps))
	var failure error
	for index, pending := range outcomes {
		outcome := <-pending
		if results[index] = outcome.Result; failure == nil {
			failure = outcome.Err
		}
	}
	return results, failure
}
