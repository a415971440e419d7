package agent_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
)

func TestAPauseOutlastsFeeding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, watchdog, stop := agent.Watch(t.Context(), time.Minute, errors.New("silent"))
		defer stop()
		resume := watchdog.Pause()
		watchdog.Feed() // as when a host announces its call only after the tests have begun
		if time.Sleep(time.Hour); ctx.Err() != nil {
			t.Fatal("a paused watchdog ended the context")
		}
		resume()
		if time.Sleep(2 * time.Minute); ctx.Err() == nil {
			t.Error("the watch did not resume")
		}
	})
}
