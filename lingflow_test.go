package lingflow_test

import (
	"errors"
	"testing"
	"time"

	"github.com/lingflow/lingflow"
	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

func TestCallsLeaveNoConnectionToTheDatabase(t *testing.T) {
	server := testenv.StartPostgres(t)
	testenv.Isolate(t)
	t.Setenv(database.URLVariable, server.URL)
	const unknown = "0000000000"
	_, inspected := lingflow.Inspect(t.Context(), unknown)
	_, resumed := lingflow.Resume(t.Context(), unknown)
	_, decided := lingflow.Decide(t.Context(), unknown, lingflow.Answer{Action: lingflow.Approve})
	for _, err := range []error{inspected, resumed, decided} {
		if !errors.Is(err, executor.ErrNoRun) {
			t.Fatalf("got %v; want no such run", err)
		}
	}
	// The server takes a moment to notice that a client has left.
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		open := server.Query(`select count(*) from pg_stat_activity where application_name = 'lingflow'`)
		if open == "0" {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s connections are still open", open)
		}
	}
}
