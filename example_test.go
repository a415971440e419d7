package lingflow_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow"
)

// TestMain keeps the examples away from the developer's own runs and configuration.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "lingflow-examples-")
	check(err)
	defer os.RemoveAll(home)
	check(os.Chmod(home, 0o711)) // a test's Postgres may run as another user
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "TMPDIR"} {
		check(os.Setenv(name, home))
	}
	m.Run()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// repository returns a new repository with one commit of these files.
func repository(files map[string]string) string {
	dir, err := os.MkdirTemp("", "project-")
	check(err)
	for name, text := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	for _, args := range []string{"init", "add .", "-c user.name=Example -c user.email=example@example.com commit -m Start"} {
		check(exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).Run())
	}
	return dir
}

func ExampleCheck() {
	verdict, err := lingflow.Check(context.Background(), lingflow.CheckOptions{Dir: repository(map[string]string{
		"login.py": "import hashlib\n\ndef store(password):\n    return hashlib.md5(password.encode()).hexdigest()\n",
	}), Only: []string{"security"}})
	check(err)
	fmt.Println(verdict.Decision, verdict.Findings[0].Rule, verdict.Findings[0].Line)
	// Output: review weak-password-hash 4
}

func ExampleRegisterCheck() {
	lingflow.RegisterCheck("no-drafts", func(_ context.Context, files []*lingflow.File) ([]lingflow.Finding, error) {
		var findings []lingflow.Finding
		for _, file := range files {
			if strings.HasPrefix(file.Text().Source, "DRAFT") {
				findings = append(findings, lingflow.Finding{
					Rule: "draft", Severity: lingflow.Medium, Place: lingflow.Place{Path: file.Path, Line: 1}, Message: "This is still a draft.",
				})
			}
		}
		return findings, nil
	})
	verdict, err := lingflow.Check(context.Background(), lingflow.CheckOptions{Dir: repository(map[string]string{"terms.md": "DRAFT\n"})})
	check(err)
	fmt.Println(verdict.Decision, verdict.Findings[0].Path, verdict.Findings[0].Message)
	// Output: review terms.md This is still a draft.
}

// An agent of the program's own fixes a typo, and the program accepts the branch.
func ExampleRun() {
	lingflow.RegisterAgent("speller", func(_ context.Context, request lingflow.AgentRequest) (lingflow.AgentAnswer, error) {
		return lingflow.AgentAnswer{Text: "Done."}, os.WriteFile(filepath.Join(request.Workspace, "README.md"), []byte("Hello\n"), 0o644)
	})
	ctx := context.Background()
	status, err := lingflow.Run(ctx, lingflow.RunOptions{
		Dir: repository(map[string]string{"README.md": "Helo\n"}), Task: "Fix the typo", Agent: "speller", Workflow: "quick",
	})
	check(err)
	fmt.Println(status.State, "for", status.WaitingFor)

	status, err = lingflow.Decide(ctx, status.Run, lingflow.Answer{Action: lingflow.Approve, Tree: status.Tree})
	check(err)
	fmt.Println(status.State)
	// Output:
	// waiting for acceptance
	// approved
}

// A step of the program's own sends the coder back until there is a changelog.
func ExampleRegisterStep() {
	lingflow.RegisterStep(lingflow.StepType{Name: "changelog", Run: func(ctx context.Context, step *lingflow.Step) (lingflow.StepResult, error) {
		workspace, err := step.Workspace(ctx, step.Run.Tree)
		if err != nil || workspace.Checkout().Has("CHANGELOG.md") {
			return lingflow.StepResult{}, err
		}
		return lingflow.StepResult{Problems: []lingflow.Problem{{Owner: lingflow.OwnerCode, Message: "add CHANGELOG.md"}}}, nil
	}})
	lingflow.RegisterAgent("writer", func(_ context.Context, request lingflow.AgentRequest) (lingflow.AgentAnswer, error) {
		file := "README.md"
		if strings.Contains(request.Prompt, "add CHANGELOG.md") {
			file = "CHANGELOG.md"
		}
		return lingflow.AgentAnswer{}, os.WriteFile(filepath.Join(request.Workspace, file), []byte("Hello\n"), 0o644)
	})
	status, err := lingflow.Run(context.Background(), lingflow.RunOptions{
		Dir:  repository(map[string]string{".lingflow/workflows/docs.yaml": "workflow: {steps: [{agent: coder}, {agent: changelog}]}"}),
		Task: "Greet the reader", Agent: "writer", Workflow: "docs", Unattended: true,
	})
	check(err)
	for _, step := range status.Steps[1:5] {
		fmt.Println(step.Name, step.Attempt, step.Outcome)
	}
	fmt.Println(status.State)
	// Output:
	// code 1 returned
	// changelog 1 failed
	// code 2 passed
	// changelog 2 passed
	// approved
}
