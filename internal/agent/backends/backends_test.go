package backends_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

func configure(t *testing.T, config string) {
	testenv.Write(t, model.Start(t).Isolate(t), map[string]string{".config/lingflow/config.yaml": config})
	t.Setenv("PATH", t.TempDir())
}

func TestEachRoleHasItsBackendUnlessTheFlagSaysOtherwise(t *testing.T) {
	backends.Register("echo", func(word string, _ agent.Settings) (agent.Backend, error) {
		return agent.Func(func(context.Context, agent.Request) (agent.Answer, error) { return agent.Answer{Text: word}, nil }), nil
	})
	configure(t, "agents:\n  default: echo:a\n  roles: {reviewer: 'echo:b'}\n")
	for _, c := range [][3]string{{"", "coder", "a"}, {"", "reviewer", "b"}, {"echo:c", "reviewer", "c"}} {
		roster, err := backends.Choose(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if answer, err := agent.Ask(t.Context(), roster, agent.Request{Role: c[1]}); err != nil || answer.Text != c[2] {
			t.Errorf("%q: got %q, %v", c, answer.Text, err)
		}
	}
}

func TestWithNoneChosenTheInstalledAreNamedAndNotRun(t *testing.T) {
	configure(t, "")
	bin := os.Getenv("PATH")
	testenv.Write(t, bin, map[string]string{"codex": "#!/bin/sh\n: > " + bin + "/ran\n"})
	_, err := backends.Choose("")
	if !errors.Is(err, agent.ErrNoneChosen) || !strings.Contains(err.Error(), "Installed here: codex.") || !strings.Contains(err.Error(), "--agent") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(bin, "ran")); err == nil {
		t.Error("codex was run")
	}
}

func TestABadChoiceNamesItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"cluade", "", "choose from anthropic, claude, cmd, codex"},
		{"claude", "", "npm install -g"},
		{"openai", "", "needs a model"},
		{"cmd:./missing", "", "names no program"},
		{"", "agents: {default: 'cmd:./agent.sh'}", "must start with / or ~/"},
		{"", "agents: {backend: claude}", "config.yaml:1"},
		{"openai:m", "agents: {models: {m: {base_url: 'localhost:1'}}}", "must start with http"},
		{"openai:m", "agents: {models: {m: {key_env: OTHER_KEY}}}", "OTHER_KEY is not set"},
		{"openai:m", "agents: {models: {m: {price: {input: -1, output: 1}}}}", "0 or more"},
	} {
		configure(t, c[1])
		if _, err := backends.Choose(c[0]); !errors.Is(err, agent.ErrSetup) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestAKeyGoesOnlyToItsOwnServer(t *testing.T) {
	other := model.Start(t)
	configure(t, "agents: {models: {m: {base_url: '"+other.URL+"'}}}")
	for index, name := range []string{"openai:m", "anthropic:m"} {
		roster, err := backends.Choose(name)
		if err != nil {
			t.Fatal(err)
		}
		if answer, err := agent.Ask(t.Context(), roster, agent.Request{Prompt: "Hello."}); err != nil || !answer.Usage.PriceUnknown {
			t.Fatalf("%s: got %+v, %v", name, answer, err)
		}
		if header := other.Requests()[index].Header; strings.Contains(header.Get("Authorization")+header.Get("X-Api-Key"), "dummy-key") {
			t.Errorf("%s sent the maker's key", name)
		}
	}
}
