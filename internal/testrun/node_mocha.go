package testrun

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

func (j *job) runMocha(ctx context.Context, command string) error {
	// Each option is one word, since a .mocharc.js may take any other for a file.
	args := append(j.titleFilter("--grep"), "--reporter="+j.session.script("mocha_reporter.cjs"), fmt.Sprintf("--bail=%t", j.bail))
	// Files on the command line would only add to those that the project's options name.
	selected := j.selectedFiles()
	for _, file := range j.testFiles() {
		if j.only != nil && !slices.Contains(selected, j.local(file)) && testDeclaration().MatchString(readText(j.session.tree, file)) {
			args = append(args, "--ignore=**/"+j.local(file))
		}
	}
	return j.runWithReporter(ctx, shell(command, args...))
}

func (j *job) runNodeTest(ctx context.Context, command string) error {
	var words []string
	paths := false // node takes no option after the first path
	for _, word := range shellWord().FindAllString(command, -1) {
		isPath := paths && !strings.HasPrefix(word, "-") && !takesValue(words[len(words)-1])
		if !isPath || j.only == nil {
			words = append(words, word)
		}
		if word == "--test" {
			paths = true
			words = append(words, "--require="+strs.ShellWord(j.session.script("node_guard.cjs")), "--test-reporter="+strs.ShellWord(j.session.script("node_reporter.cjs")))
		}
	}
	return j.runWithReporter(ctx, shell(strings.Join(words, " "), append(j.titleFilter("--test-name-pattern"), j.selectedFiles()...)...))
}

func takesValue(option string) bool {
	return strs.OneOf(option, "-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "--conditions", "-C",
		"--test-concurrency", "--test-timeout", "--test-name-pattern", "--test-skip-pattern")
}

// runWithReporter runs Mocha or node:test, for which V8 itself records coverage.
func (j *job) runWithReporter(ctx context.Context, args []string) error {
	env := []string{"LINGFLOW_REPORTS=" + j.reports}
	if j.coverage {
		env = append(env, "NODE_V8_COVERAGE="+filepath.Join(j.reports, "v8"))
	}
	end, err := j.start(ctx, process{args: args, env: env})
	if err != nil {
		return err
	}
	events := j.events()
	if len(events) == 0 && strings.Contains(end.output, "No test files found") {
		return nil
	}
	if j.coverage {
		j.readV8Coverage()
	}
	return j.finishNode(events, end)
}
