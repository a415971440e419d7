package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow"
)

type work = func(*input) error

// row is one feature through one interface, or a peer, which is compared with the row of ours above it.
type row struct {
	feature, face string
	// before is not timed.
	before, work work
	// applies is set for peers.
	applies func(*input) bool
}

func inProject(line string) work { return func(in *input) error { return run(in.project, line) } }
func inShop(line string) work    { return func(in *input) error { return run(in.shop, line) } }

// forget empties the cache in the benchmark's own home, beside the inputs.
func forget(in *input) error { return os.RemoveAll(filepath.Join(in.project, "../../home/.cache")) }

func tool(name string, arguments object) work {
	return func(in *input) error { return callTool(in.shop, name, arguments) }
}

func page(path string) work {
	return func(in *input) error { return loadPage(in.shop, strings.ReplaceAll(path, "RUN", in.run)) }
}

// peer returns the row of another program, for projects in a language, or in any.
func peer(feature, language, line string) row {
	name, _, _ := strings.Cut(line, " ")
	return row{feature: feature, face: name,
		work: func(in *input) error { return run(in.project, strings.ReplaceAll(line, "FILE", in.edited)) },
		applies: func(in *input) bool {
			return installed(name) && strings.HasSuffix(in.language(), language) && (name != "semgrep" || *semgrepRules != "")
		}}
}

func rows() []row { return slices.Concat(gateRows(), hookRows(), runRows(), fileRows()) }

func gateRows() []row {
	check := func(options lingflow.CheckOptions) work {
		return func(in *input) error {
			options.Dir = in.project
			_, err := lingflow.Check(context.Background(), options)
			return err
		}
	}
	checkCode := func(arguments object) work {
		return func(in *input) error { return callTool(in.project, "check_code", arguments) }
	}
	// A cached result belongs to the program that made it, so each interface warms its own.
	edited := func(feature, face string, timed work) row {
		return row{feature: feature, face: face, work: timed, before: func(in *input) error { return errors.Join(timed(in), in.edit()) }}
	}
	return []row{
		{feature: "start", face: cli, work: inProject("lingflow --version")},
		peer("start", "", "empty"),
		{feature: "check", face: goAPI, work: check(lingflow.CheckOptions{NoCache: true})},
		{feature: "check", face: cli, work: inProject("lingflow check --no-cache")},
		peer("check", ".py", "bandit -q -r . -f json"),
		peer("check", ".go", "gosec -quiet -fmt json ./..."),
		peer("check", "", "semgrep scan --metrics off --disable-version-check -j 1 --json --config "+*semgrepRules),
		{feature: "check, as SARIF", face: cli, work: inProject("lingflow check --no-cache --format sarif")},
		{feature: "check, as HTML", face: cli, work: inProject("lingflow check --no-cache --format html")},
		{feature: "secrets", face: cli, work: inProject("lingflow check --no-cache --only secrets")},
		peer("secrets", "", "gitleaks dir ."),
		edited("check after an edit", cli, inProject("lingflow check")),
		edited("check after an edit", mcp, checkCode(object{})),
		edited("check after an edit", goAPI, check(lingflow.CheckOptions{})),
		edited("check a change", cli, inProject("lingflow check --base HEAD")),
		edited("check a change", mcp, checkCode(object{"base": "HEAD"})),
		edited("check a change", goAPI, check(lingflow.CheckOptions{Base: "HEAD"})),
		{feature: "check what is staged", face: cli, work: inProject("lingflow check --staged"), before: func(in *input) error {
			return errors.Join(run(in.project, "lingflow check --staged"), in.edit(), run(in.project, "git add -u"))
		}},
		edited("review a change", cli, inProject("lingflow review architecture --base HEAD --always")),
		{feature: "audit", face: cli, work: inProject("lingflow audit --no-cache")},
		{feature: "clean", face: cli, before: forget, work: inProject("lingflow clean")},
		peer("clean", ".py", "vulture ."),
	}
}

func hookRows() []row {
	proposeEdit := func(in *input) error {
		before, after, err := in.nextEdit()
		edit := object{"file_path": in.edited, "old_string": before, "new_string": after}
		return errors.Join(err, sendEvent(in.project, "PreToolUse", object{"tool_name": "Edit", "tool_input": edit}))
	}
	stop := func(in *input) error { return sendEvent(in.project, "Stop", nil) }
	return []row{
		{feature: "judge an edit", face: hook, before: proposeEdit, work: proposeEdit},
		peer("judge an edit", ".py", "bandit -q FILE"),
		{feature: "judge a turn", face: hook, work: stop, before: func(in *input) error {
			return errors.Join(sendEvent(in.project, "SessionStart", object{"source": "startup"}), in.edit(), stop(in), in.edit())
		}},
		{feature: "guard a command", face: hook, work: func(in *input) error {
			return sendEvent(in.project, "PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": strings.Repeat("git status && ", in.scale) + "ls"}})
		}},
		{feature: "shrink output", face: hook, work: func(in *input) error {
			return sendEvent(in.shop, "PostToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "pytest -v"}, "tool_response": object{"stdout": in.log}})
		}},
	}
}

func runRows() []row {
	if !installed("pytest") {
		return nil
	}
	aRun := func(in *input) error {
		if in.run != "" {
			return nil
		}
		return quickRun(in)
	}
	return []row{
		{feature: "tests", face: cli, work: inShop("lingflow check --tests")},
		{feature: "tests", face: "pytest alone", work: inShop("pytest -q -p no:cacheprovider --assert=plain"), applies: func(*input) bool { return true }},
		{feature: "mutation", face: cli, work: inShop("lingflow check --mutate")},
		{feature: "run", face: cli, work: quickRun},
		{feature: "run", face: goAPI, work: func(in *input) error {
			_, err := lingflow.Run(context.Background(), lingflow.RunOptions{
				Dir: in.shop, Task: "Describe it", Workflow: "quick", Agent: "cmd:" + in.shop + "/agent.sh", Unattended: true})
			return err
		}},
		{feature: "team", face: cli, work: runTeam},
		{feature: "prove flaws", face: cli, work: prove},
		{feature: "verify a journal", face: cli, before: aRun, work: func(in *input) error { return run(in.shop, "lingflow log --verify "+in.run) }},
		{feature: "status", face: cli, before: aRun, work: inShop("lingflow status")},
		{feature: "status", face: mcp, before: aRun, work: tool("run_status", object{})},
		{feature: "status", face: webPage, before: aRun, work: page("")},
		{feature: "show a run", face: webPage, before: aRun, work: page("runs/RUN")},
		{feature: "trace", face: cli, work: inShop("lingflow trace")},
		{feature: "trace", face: mcp, work: tool("trace_requirement", object{})},
		{feature: "trace", face: webPage, work: page("trace")},
	}
}

func quickRun(in *input) error {
	status, err := expect("state", "approved", in.shop, "", "lingflow run Describe --workflow quick --agent cmd:./agent.sh --unattended")
	in.run = status.Get("run").Str
	return err
}

func runTeam(in *input) error {
	in.teams++
	_, err := expect("state", "approved", in.small, teamTasks(in.scale, in.teams),
		"lingflow run --tasks - --workers 2 --workflow quick --agent cmd:./agent.sh --unattended")
	return err
}

func prove(in *input) error {
	_, err := expect("findings.#(verdict==confirmed)#|#", strconv.Itoa(2*in.scale), in.library, "", "lingflow audit --prove --no-cache")
	return err
}

// expect fails unless a field of a command's answer shows that the work was done.
func expect(field, want, dir, stdin, line string) (gjson.Result, error) {
	answer, err := execute(dir, stdin, strings.Fields(line+" --format json")...)
	if err == nil && gjson.Get(answer, field).String() != want {
		err = fmt.Errorf("%s is not %s in %s", field, want, answer)
	}
	return gjson.Parse(answer), err
}

func fileRows() []row {
	count := inShop("lingflow context count chat.json") // the first use builds a table
	return []row{
		{feature: "count tokens", face: cli, before: count, work: count},
		{feature: "score messages", face: cli, before: count, work: inShop("lingflow context score chat.json")},
		{feature: "score messages", face: mcp, before: count, work: tool("score_messages", object{"file": "chat.json"})},
		{feature: "compress", face: cli, before: count, work: inShop("lingflow context compress chat.json")},
		{feature: "compress", face: mcp, before: count, work: tool("compress_context", object{"file": "chat.json"})},
		{feature: "plan", face: cli, work: inShop("lingflow plan tasks.yaml --workers 4")},
		{feature: "plan", face: mcp, work: tool("schedule_tasks", object{"file": "tasks.yaml", "workers": 4})},
		{feature: "debate", face: cli, work: inShop("lingflow debate design.md --agent cmd:./agent.sh")},
		{feature: "factor", face: cli, work: inShop("lingflow factor data/factor.csv")},
	}
}
