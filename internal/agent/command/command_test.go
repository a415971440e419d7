package command_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/command"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

func ask(t *testing.T, script string, settings agent.Settings, request agent.Request) (agent.Answer, error) {
	home := model.Start(t).Isolate(t)
	testenv.Write(t, home, map[string]string{"my agent": script})
	backend, err := command.Open("~/my agent", settings)
	if err != nil {
		t.Fatal(err)
	}
	return agent.Ask(t.Context(), backend, request)
}

func TestAProgramPlaysARole(t *testing.T) {
	const script = "#!/bin/sh\necho $LINGFLOW_ROLE $LINGFLOW_STEP $LINGFLOW_ATTEMPT $(cat) $(touch a && echo a)"
	request := agent.Request{
		Role: "coder", Step: "code", Attempt: 2, System: "Role.", Prompt: "任务",
		Workspace: testenv.Repository(t, map[string]string{".lingflow/x": ""}),
	}
	if answer, err := ask(t, script, agent.Settings{}, request); err != nil || answer.Text != "coder code 2 Role. 任务" {
		t.Errorf("a role that writes nothing: got %q, %v", answer.Text, err)
	}
	request.CanWrite = func(string) error { return nil }
	if answer, err := ask(t, script, agent.Settings{}, request); err != nil || answer.Text != "coder code 2 Role. 任务 a" {
		t.Errorf("got %q, %v", answer.Text, err)
	}
	_, err := ask(t, "#!/bin/sh\ntouch .git/x .lingflow/x; true", agent.Settings{}, request)
	if !errors.Is(err, agent.ErrFailed) || !strings.Contains(err.Error(), "/.git/x (read-only to this role), "+request.Workspace+"/.lingflow/x (lingflow's policy)") {
		t.Errorf("got %v", err)
	}
}

func TestFailuresAreSorted(t *testing.T) {
	for _, c := range []struct {
		script, says string
		want         error
	}{
		{"#!/bin/sh\necho broke >&2; exit 1", "status 1: broke", agent.ErrFailed},
		{"#!/bin/sh\nexit 75", "status 75", agent.ErrOutage},
		{"#!/bin/sh\nsleep 60", "timed out", agent.ErrHung},
		{"#!/bin/sh\r\necho\r\n", "carriage return", agent.ErrSetup},
	} {
		var settings agent.Settings
		if errors.Is(c.want, agent.ErrHung) {
			settings.Timeout = 50 * time.Millisecond
		}
		// None of them reads its long prompt.
		if _, err := ask(t, c.script, settings, agent.Request{Prompt: strings.Repeat("x", 1<<20)}); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v", c.script, err)
		}
	}
}
