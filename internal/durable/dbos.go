package durable

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
)

const (
	// applicationVersion is fixed, because DBOS takes up no execution of another version.
	applicationVersion = "1"
	workflowName       = "interpreter"
	shutdownTimeout    = 10 * time.Second
	resultPoll         = 50 * time.Millisecond
)

// start returns an engine on the database that config names. DBOS leaves that open, so shut also calls closeDatabase.
func start(config dbos.Config, closeDatabase func()) (engine dbos.Context, shut func(), err error) {
	config.AppName, config.ApplicationVersion = "lingflow", applicationVersion
	if err = refuseForeignSettings(); err == nil {
		engine, err = dbos.NewContext(context.Background(), config)
	}
	if err != nil {
		closeDatabase()
		return nil, nil, err
	}
	return engine, sync.OnceFunc(func() {
		_ = dbos.Shutdown(engine, shutdownTimeout) // what it cuts off is taken up by the next Run
		closeDatabase()
	}), nil
}

// refuseForeignSettings fails on variables with which DBOS would call its maker's service, or disown stored executions.
func refuseForeignSettings() error {
	for _, name := range []string{"DBOS__CLOUD", "DBOS__APPVERSION", "DBOS__VMID"} {
		if os.Getenv(name) != "" {
			return fmt.Errorf("unset %s, which is meant for another program", name)
		}
	}
	return nil
}

// register makes fn the engine's one workflow. An error goes to abandon, and is not stored.
func register(engine dbos.Context, abandon func(error), fn Func) dbos.Workflow[json.RawMessage, json.RawMessage] {
	workflow := func(flowCtx dbos.Context, input json.RawMessage) (json.RawMessage, error) {
		// DBOS stores an error for good, except one that follows its shutdown.
		flow := &Flow{ctx: flowCtx, park: func(err error) { abandon(err); <-flowCtx.Done() }}
		output, err := fn(flow, input)
		if err != nil {
			flow.park(err)
			return nil, flowCtx.Err()
		}
		return output, nil
	}
	dbos.RegisterWorkflow(engine, workflow, dbos.WithWorkflowName(workflowName), dbos.WithMaxRecoveryAttempts(math.MaxInt32-1))
	return workflow
}

func await(ctx context.Context, handle dbos.WorkflowHandle[json.RawMessage]) (json.RawMessage, error) {
	done := make(chan dbos.StepOutcome[json.RawMessage], 1)
	go func() {
		output, err := handle.GetResult(dbos.WithHandlePollingInterval(resultPoll))
		done <- dbos.StepOutcome[json.RawMessage]{Result: output, Err: err}
	}()
	select {
	case outcome := <-done:
		return outcome.Result, outcome.Err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
