package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
)

// generated demands that a file of the plugin holds a text. LINGFLOW_UPDATE=1 writes it.
func generated(t *testing.T, path, want string) {
	t.Helper()
	file := "../../plugin/" + path
	if os.Getenv("LINGFLOW_UPDATE") != "" {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if readText(file) != want {
		t.Errorf("plugin/%s has drifted; run: LINGFLOW_UPDATE=1 go test ./internal/setup", path)
	}
}

func TestPluginHasTheHooksOfInit(t *testing.T) {
	events := map[string][]hookGroup{}
	for _, group := range hookGroups(Claude, "lingflow hook --plugin") {
		events[group.event] = append(events[group.event], group)
	}
	raw, err := json.MarshalIndent(map[string]any{"hooks": events, "modules": []string{"./register.js"}}, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	generated(t, "hooks/hooks.json", string(raw)+"\n")
}

func TestPluginAgentsHaveTheWorkflowsPrompts(t *testing.T) {
	const readers, writers = "Read, Glob, Grep", "Read, Glob, Grep, Write, Edit"
	for _, role := range []struct{ name, description, tools string }{
		{"analyst", "Turns a task into a spec with checkable criteria. Use before any test or code is written.", writers},
		{"tester", "Writes the tests for a spec, one for each criterion, and no other code.", writers + ", Bash"},
		{"coder", "Writes the code that makes a spec's tests pass, and leaves the tests alone.", writers + ", Bash"},
		{"reviewer", "Judges a finished change against its spec, given the diff and the output of lingflow check.", readers},
	} {
		prompt, err := os.ReadFile("../workflow/steps/prompts/" + role.name + ".md")
		if err != nil {
			t.Fatal(err)
		}
		generated(t, "agents/"+role.name+".md", fmt.Sprintf("---\nname: %s\ndescription: %s\ntools: %s\n---\n%s\n%s\n", role.name, role.description, role.tools, prompt,
			"Here you work in the user's own checkout, and not in a lingflow run. What is said to be below is in the message that you were given, "+
				"or in the project. Nothing undoes a stray change, so keep to your own files."))
	}
}
