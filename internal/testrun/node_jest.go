package testrun

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
)

func (j *job) runJest(ctx context.Context, command string) error {
	// A Jest that bails, as its configuration may ask, writes no report.
	args := append(j.jestOptions(), "--bail=0", "--json", "--outputFile="+filepath.Join(j.reports, "results.json"), fmt.Sprintf("--coverage=%t", j.coverage))
	if j.coverage {
		args = append(args, "--coverageReporters=lcovonly", "--coverageThreshold={}", "--coverageDirectory="+filepath.Join(j.reports, "coverage"))
	}
	if j.only != nil {
		args = slices.Concat(args, j.titleFilter("--testNamePattern"), []string{"--runTestsByPath"}, j.selectedFiles())
	}
	return j.runWithJSONReport(ctx, shell(command, args...), j.coverage)
}

func (u *unit) jestOptions() []string {
	return []string{"--ci", "--watchAll=false", "--watchman=false", "--passWithNoTests", "--cacheDirectory=" + filepath.Join(u.session.scratch, "jest")}
}

func (j *job) runVitest(ctx context.Context, command string) error {
	args := append(j.selectedFiles(), "--run", "--passWithNoTests", "--bail=0", "--reporter=json", "--reporter=dot",
		"--outputFile.json="+filepath.Join(j.reports, "results.json"))
	args = append(args, j.titleFilter("--testNamePattern")...)
	provider := ""
	for _, name := range []string{"istanbul", "v8"} {
		if j.coverage && j.nodeModule("@vitest/coverage-"+name) != "" {
			provider = name
		}
	}
	if provider == "" {
		j.unmeasured("Vitest has no coverage provider; run: " + j.nodeInstall("@vitest/coverage-v8"))
		return j.runWithJSONReport(ctx, shell(command, append(args, "--coverage.enabled=false")...), false)
	}
	args = append(args, "--coverage.enabled", "--coverage.provider="+provider, "--coverage.reporter=lcovonly",
		"--coverage.reportOnFailure", "--coverage.reportsDirectory="+filepath.Join(j.reports, "coverage"))
	for _, threshold := range []string{"lines", "statements", "functions", "branches"} {
		args = append(args, "--coverage.thresholds."+threshold+"=0")
	}
	return j.runWithJSONReport(ctx, shell(command, args...), true)
}

func (j *job) runWithJSONReport(ctx context.Context, args []string, coverage bool) error {
	end, err := j.start(ctx, process{args: args})
	if err != nil {
		return err
	}
	var report jestReport
	var events []event
	if raw, err := readInside(j.reports, "results.json"); err == nil && json.Unmarshal(raw, &report) == nil {
		events = append(report.events(j.Runner), unhandledErrors(end)...)
	}
	if coverage {
		j.readNodeLCOV()
	}
	return j.finishNode(events, end)
}

// jestReport is what Jest's --json writes, and Vitest's JSON reporter.
type jestReport struct {
	TestResults []struct {
		Name, Status, Message string
		AssertionResults      []struct {
			AncestorTitles, FailureMessages []string
			Title, Status                   string
		}
	}
}

var vitestUnhandled = pattern(`(?s)Vitest caught \d+ unhandled error.*`)

// unhandledErrors returns the errors that Vitest caught outside any test. Its report leaves
// them out, and its exit status does not tell of them once a test has failed too.
func unhandledErrors(end exit) []event {
	if text := vitestUnhandled().FindString(end.output); text != "" && end.status != 0 {
		return []event{{Event: "crash", Test: Test{Message: text}}}
	}
	return nil
}

func (r jestReport) events(runner Runner) []event {
	events := []event{{Event: "done"}}
	for _, file := range r.TestResults {
		failed := false
		for _, result := range file.AssertionResults {
			test := Test{File: file.Name, Suites: result.AncestorTitles, Name: result.Title, Outcome: Skipped, Message: strings.Join(result.FailureMessages, "\n")}
			if len(test.Suites) > 0 && strings.HasSuffix(file.Name, "/"+test.Suites[0]) && layout.HoldsTests(test.Suites[0]) {
				test.Suites = test.Suites[1:] // Vitest names a type test after its file too
			}
			switch result.Status {
			case "passed":
				test.Outcome = Passed
			case "failed":
				test.Outcome, failed = Failed, true
			}
			events = append(events, event{Event: "test", Test: test})
		}
		// A file may fail in itself as well, as in afterAll. Jest's message also repeats those of its tests.
		failedItself := strings.Contains(file.Message, "Test suite failed to run") || (runner == Vitest && file.Message != "")
		if file.Status == "failed" && (failedItself || !failed) {
			events = append(events, event{Event: "load-error", Test: Test{File: file.Name, Message: file.Message}})
		}
	}
	return events
}

func (j *job) readNodeLCOV() {
	raw, err := readInside(j.reports, "coverage/lcov.info")
	if err != nil {
		j.unmeasured(string(j.Runner) + " wrote no coverage report")
	}
	for name, hits := range parseLCOV(raw) {
		file, inside := j.relative(name)
		if !inside || layout.Language(file) == "" {
			continue
		}
		// Reports made from V8's ranges have comments, types and braces too.
		kept := map[int]bool{}
		for _, statement := range statements(j.parse(file)) {
			if hit, reported := hits[statement.Line()]; reported {
				kept[statement.Line()] = hit
			}
		}
		j.cover(name, kept)
	}
}
