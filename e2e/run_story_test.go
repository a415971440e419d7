package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
	"github.com/lingflow/lingflow/internal/workflow"
)

// TestRunStories tells the sign-up story in each language and through each backend:
// the first code stores a fast hash, the gate returns it, and the second is approved.
// Only the model is scripted. testdata/run/story-python.txtar tells it with cmd.
func TestRunStories(t *testing.T) {
	t.Parallel()
	for _, story := range [][2]string{
		{"python", "claude"}, {"python", "codex"}, {"python", "anthropic:scripted"}, {"python", "openai:scripted"},
		{"go", "cmd"}, {"go", "claude"}, {"typescript", "cmd"}, {"java", "cmd"},
	} {
		t.Run(story[0]+"-"+story[1], func(t *testing.T) {
			t.Parallel()
			tellStory(t, story[0], story[1])
		})
	}
}

func tellStory(t *testing.T, language, backend string) {
	u, script := newStory(t, language)
	actor := &scriptedModel{user: u, script: script, backend: strings.TrimSuffix(backend, ":scripted")}
	switch backend {
	case "cmd":
		backend = "cmd:" + script
	case "claude", "codex":
		u.useModel(actor, backend)
	default:
		u.useModel(actor)
	}
	status := u.status(3, "run", "Let users sign up by e-mail and password", "--agent", backend)
	if status.WaitingFor != workflow.ForSpec {
		t.Fatalf("the first stop is %+v", status.Stop)
	}
	status = u.status(3, "approve", status.Run)
	want := "tests:passed consistency:passed red:passed code:returned gate:failed code:passed gate:passed review:passed cleanup:passed final:passed acceptance:waiting"
	if got := strings.Join(outcomes(status)[4:], " "); got != want || !strings.Contains(status.Steps[7].Reason, "CWE-916") {
		t.Fatalf("got %s\n%+v", got, status.Stop)
	}
	if actor.backend != "cmd" && (status.Cost.Tokens() == 0 || len(status.Cost.Roles) != 4) {
		t.Errorf("the cost is %+v", status.Cost)
	}
	u.status(0, "approve", status.Run)
	testenv.Git(t, u.dir, "merge", "--ff-only", status.Branch)
	if actor.backend == "cmd" {
		var verdict struct{ Tests struct{ Passed, Failed int } }
		if u.read(0, &verdict, "check", "--tests"); verdict.Tests.Passed != 2 || verdict.Tests.Failed != 0 {
			t.Errorf("once merged, the tests give %+v", verdict.Tests)
		}
		checkTraceOfStory(t, u)
	}
}

// newStory returns a project in a language, and the program that plays its roles.
func newStory(t *testing.T, language string) (u *user, script string) {
	u = newUser(t, "")
	var files map[string]string
	if language == "python" {
		testenv.Tool(t, "python/bin/pytest")
		files, script = filesIn(t, "../examples/signup"), "../examples/signup/scripted-agent.sh"
	} else {
		archive, err := txtar.ParseFile("testdata/run/fixtures/signup-" + language + ".txtar")
		if err == nil {
			err = txtar.Write(archive, filepath.Join(u.home, "story"))
		}
		if err != nil {
			t.Fatal(err)
		}
		files, script = filesIn(t, filepath.Join(u.home, "story/base")), "testdata/run/fixtures/replay.sh"
	}
	files[".lingflow/run.yaml"] = "mutate: false\n"
	if language == "java" {
		files["pom.xml"] = filesIn(t, "../internal/testrun/testdata/maven")["pom.xml"]
	}
	u.dir, u.env = testenv.Repository(t, files), u.withStory(u.env)
	switch language {
	case "typescript":
		link(t, testenv.Tool(t, "node-runners/node_modules"), filepath.Join(u.dir, "node_modules"))
	case "java":
		link(t, testenv.Tool(t, "jvm-runners/repository"), filepath.Join(u.home, ".m2/repository"))
	}
	script, _ = filepath.Abs(script)
	return u, script
}

func (u *user) withStory(env []string) []string {
	// With -trimpath the sandbox can borrow the build cache that these tests have warmed.
	return append(env, "STORY="+filepath.Join(u.home, "story"), "GOFLAGS=-trimpath", "TMPDIR="+u.t.TempDir())
}

func link(t *testing.T, target, name string) {
	_ = os.MkdirAll(filepath.Dir(name), 0o755) // the link fails without it
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

// useModel gives the run an environment with nothing but a dummy key and the scripted model.
func (u *user) useModel(actor *scriptedModel, hosts ...string) {
	u.env = u.withStory(model.StartFunc(u.t, actor.reply).Environment(u.t, u.home, hosts...))
	for index, variable := range u.env {
		if strings.HasPrefix(variable, "PATH=") {
			u.env[index] += ":" + filepath.Dir(testenv.Program(u.t, "go"))
		}
	}
}

// scriptedModel makes, through a backend's own tools, the edits that a scripted agent would.
type scriptedModel struct {
	*user
	script, backend string
	pending         []model.Step
}

func (m *scriptedModel) reply(request model.Request) model.Step {
	role := regexp.MustCompile(`You are the (analyst|tester|coder|reviewer)`).FindStringSubmatch(request.Body)
	if role != nil && !regexp.MustCompile(`"tool_use_id"|"tool_call_id"|_call_output"`).MatchString(request.Body) {
		m.pending = m.plan(role[1], strings.Contains(request.Body, "weak-password-hash"))
	}
	if role == nil || len(m.pending) == 0 {
		return model.Step{Text: "Done."}
	}
	step := m.pending[0]
	m.pending = m.pending[1:]
	return step
}

func (m *scriptedModel) plan(role string, returned bool) (steps []model.Step) {
	command := exec.Command(m.script)
	command.Dir = m.t.TempDir()
	testenv.Write(m.t, command.Dir, map[string]string{"tests/.keep": "", "accounts/.keep": ""})
	command.Env = append(slices.Clone(m.env), "LINGFLOW_ROLE="+role, "LINGFLOW_ATTEMPT="+map[bool]string{false: "1", true: "2"}[returned])
	said, err := command.Output()
	if err != nil {
		m.t.Error(err)
	}
	switch {
	case role == "reviewer" && m.backend == "claude":
		return []model.Step{{Tool: "StructuredOutput", Input: json.RawMessage(said)}}
	case role == "reviewer":
		return []model.Step{{Text: string(said)}}
	}
	for name, text := range filesIn(m.t, command.Dir) {
		if text != "" {
			steps = append(steps, m.write(name, text, returned)...)
		}
	}
	if role == "coder" && m.backend == "openai" {
		steps = append(steps, model.Step{Tool: "run_tests"})
	}
	return steps
}

func (m *scriptedModel) write(name, text string, exists bool) []model.Step {
	switch m.backend {
	case "claude":
		workspaces, _ := filepath.Glob(filepath.Join(m.home, ".local/state/lingflow/workspaces/*/work"))
		file := filepath.Join(workspaces[0], name)
		write := model.Step{Tool: "Write", Input: map[string]any{"file_path": file, "content": text}}
		if exists {
			return []model.Step{{Tool: "Read", Input: map[string]any{"file_path": file}}, write}
		}
		return []model.Step{write}
	case "codex":
		lines := "+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
		return []model.Step{{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: " + name + "\n" + lines + "\n*** End Patch\n"}}
	}
	return []model.Step{{Tool: "write_file", Input: map[string]any{"path": name, "content": text}}}
}
