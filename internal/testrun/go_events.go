package testrun

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// goRun is what go test -json said of one package.
type goRun struct {
	tests  []*goCase
	named  map[string]*goCase
	build  string // the compiler's words
	output string // what was printed outside any test
	action string // pass, fail or skip; "" if the package never ended
	// ended is set once the test binary has given its own verdict. go test says
	// "ok" of any binary that exits with 0, however early.
	ended    bool
	sawPanic bool
}

type goCase struct {
	name    string
	outcome Outcome // "" if it never ended
	output  strings.Builder
}

type goEvent struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }

func readGoEvents(stream []byte) map[string]*goRun {
	runs, builds := map[string]*goRun{}, map[string]string{}
	for line := range bytes.Lines(stream) {
		var e goEvent
		switch {
		case json.Unmarshal(line, &e) != nil:
			// Before Go 1.24 a failed build is a plain line: FAIL, the package, the cause.
			if fields := strings.Fields(string(line)); len(fields) > 2 && fields[0] == "FAIL" {
				runs[fields[1]] = &goRun{action: "fail", output: string(line)}
			}
		case e.Package == "":
			builds[e.ImportPath] += e.Output
		default:
			if runs[e.Package] == nil {
				runs[e.Package] = &goRun{named: map[string]*goCase{}}
			}
			runs[e.Package].take(e)
			if e.FailedBuild != "" {
				runs[e.Package].build = builds[e.FailedBuild]
			}
		}
	}
	return runs
}

func (r *goRun) take(e goEvent) {
	r.sawPanic = r.sawPanic || strings.HasPrefix(e.Output, "panic: ")
	outcome := map[string]Outcome{"pass": Passed, "fail": Failed, "skip": Skipped}[e.Action]
	if e.Test == "" {
		r.output += e.Output
		r.ended = r.ended || e.Output == "PASS\n" || e.Output == "FAIL\n"
		if outcome != "" {
			r.action = e.Action
		}
		return
	}
	test := r.named[e.Test]
	if test == nil {
		test = &goCase{name: e.Test}
		r.named[e.Test], r.tests = test, append(r.tests, test)
	}
	if outcome != "" && test.outcome != Failed {
		test.outcome = outcome
	}
	if line := strings.TrimSpace(e.Output); !strings.HasPrefix(line, "=== ") && !strings.HasPrefix(line, "--- ") {
		test.output.WriteString(strings.TrimPrefix(e.Output, "    "))
	}
}

func (r *goRun) buildFailed() bool {
	return strings.Contains(r.output, "[build failed]") || strings.Contains(r.output, "[setup failed]")
}

// panicked reports whether a test's panic ended the binary.
func (r *goRun) panicked() bool {
	return r.sawPanic && !r.ended && slices.ContainsFunc(r.tests, func(test *goCase) bool { return test.outcome == Failed })
}

// topLevel returns the test functions that have ended.
func (r *goRun) topLevel() []string {
	var names []string
	for _, test := range r.tests {
		if test.outcome != "" && !strings.Contains(test.name, "/") {
			names = append(names, test.name)
		}
	}
	return names
}

// continueWith adds a later run of the tests that this one did not finish.
func (r *goRun) continueWith(next *goRun) {
	finished := slices.DeleteFunc(r.tests, func(test *goCase) bool { return test.outcome == "" || next.named[test.name] != nil })
	*r = *next
	r.tests = slices.Concat(finished, next.tests)
}

// results returns the tests without subtests, and those that failed on their own.
func (r *goRun) results() []Test {
	hasSubtest, hasFailedSubtest := map[string]bool{}, map[string]bool{}
	for _, test := range r.tests {
		for index, char := range test.name {
			if parent := test.name[:index]; char == '/' {
				hasSubtest[parent] = true
				hasFailedSubtest[parent] = hasFailedSubtest[parent] || test.outcome == Failed
			}
		}
	}
	var results []Test
	for _, test := range r.tests {
		failedItself := test.outcome == Failed && (!hasFailedSubtest[test.name] || strings.Contains(test.output.String(), "panic: "))
		if test.outcome == "" || (hasSubtest[test.name] && !failedItself) {
			continue
		}
		result := Test{Outcome: test.outcome}
		result.Name, result.Case, _ = strings.Cut(test.name, "/")
		if test.outcome == Failed {
			result.Message = test.output.String()
		}
		results = append(results, result)
	}
	return results
}

// problem says why the package's results are not the whole story, or is "".
func (r *goRun) problem() string {
	for _, test := range slices.Backward(r.tests) {
		if test.outcome == "" {
			return fmt.Sprintf("the test binary ended during %s\n%s%s", test.name, test.output.String(), r.output)
		}
	}
	switch {
	case r.action == "skip":
		return ""
	case !r.ended:
		return "the test binary ended before its tests did\n" + r.output
	case r.action != "pass" && !slices.ContainsFunc(r.tests, func(test *goCase) bool { return test.outcome == Failed }):
		return "the package failed although no test did\n" + r.output
	}
	return ""
}
