package report

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/mutate"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Section is a titled block of plain lines, which every format shows verbatim.
type Section struct {
	Title string
	Lines []string
}

// What a section shows before it leaves the rest to --format json.
const (
	testsShown        = 10
	messageLinesShown = 8
)

// TestSections says what the tests showed.
func TestSections(tests *gate.Tests) []Section {
	if tests == nil {
		return nil
	}
	sections := []Section{{testsTitle(tests), testLines(tests)}}
	if len(tests.Doubts) > 0 {
		sections = append(sections, doubtSection(tests.Doubts))
	}
	if len(tests.Uncovered) > 0 {
		sections = append(sections, Section{"Lines that no test runs", listed(tests.Uncovered, func(file gate.Uncovered) []string {
			return []string{file.Path + ": " + someRanges(file.Lines)}
		})})
	}
	if tests.Proof != nil {
		sections = append(sections, proofSection(tests.Proof))
	}
	for _, result := range tests.Verified {
		if !result.Passed {
			sections = append(sections, Section{"Failed: " + result.Command, excerpt(result.Output, 3*messageLinesShown)})
		}
	}
	if tests.Mutants != nil {
		sections = append(sections, mutantSection(tests.Mutants))
	}
	return sections
}

func testsTitle(tests *gate.Tests) string {
	title := fmt.Sprintf("Tests: %d passed, %d failed", tests.Passed, tests.Failed) +
		counted(len(tests.Flaky), "flaky") + counted(tests.Skipped, "skipped")
	if tests.Coverage != nil {
		title += fmt.Sprintf("; coverage %g%%", *tests.Coverage)
	}
	return title
}

func counted(count int, what string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(", %d %s", count, what)
}

func testLines(tests *gate.Tests) []string {
	named := func(label string) func(testrun.Test) []string {
		return func(test testrun.Test) []string { return []string{label + test.ID} }
	}
	faulted := func(label string) func(testrun.Fault) []string {
		return func(fault testrun.Fault) []string {
			heading := fmt.Sprintf("%s%s (%s)", label, fault.Scope, strings.ReplaceAll(string(fault.Kind), "-", " "))
			return append([]string{heading}, excerpt(fault.Message, messageLinesShown)...)
		}
	}
	lines := listed(tests.NewFailures, func(test testrun.Test) []string {
		return append([]string{"failed: " + test.ID}, excerpt(test.Message, messageLinesShown)...)
	})
	lines = append(lines, listed(merged(tests.NewFaults), faulted("did not run: "))...)
	lines = append(lines, listed(tests.Flaky, named("flaky: "))...)
	lines = append(lines, listed(tests.OldFailures, named("fails on the base too: "))...)
	lines = append(lines, listed(merged(tests.OldFaults), faulted("did not run on the base either: "))...)
	return append(lines, listed(tests.NoLongerRun, func(test gate.Dropped) []string {
		return []string{fmt.Sprintf("no longer runs: %s (%s)", test.ID, test.Reason)}
	})...)
}

// merged makes one fault of those with the same message, as when every file needs one broken helper.
func merged(faults []testrun.Fault) []testrun.Fault {
	var distinct []testrun.Fault
	others := map[string]int{}
	for _, fault := range faults {
		if others[fault.Message]++; others[fault.Message] == 1 {
			distinct = append(distinct, fault)
		}
	}
	for index, fault := range distinct {
		if count := others[fault.Message] - 1; count > 0 {
			distinct[index].Scope += " and " + terminal.Count(count, "other")
		}
	}
	return distinct
}

func doubtSection(doubts []gate.Doubt) Section {
	lines := listed(doubts, func(doubt gate.Doubt) []string {
		cause, _, _ := strings.Cut(doubt.Message, "\n")
		return append([]string{doubt.ID + " " + doubt.Reason}, excerpt(cause, 1)...)
	})
	return Section{"Old failures that concern the change", append(lines,
		"If they pass outside the sandbox, they may need --allow-network, or a setup command in .lingflow/testing.yaml for files that git ignores.")}
}

func proofSection(proof *gate.Proof) Section {
	witness := func(label string) func(gate.Witness) []string {
		return func(test gate.Witness) []string {
			line := fmt.Sprintf("%s: %s:%d %s", label, test.Path, test.Line, test.Name)
			if test.Unbuilt {
				line += " (its file does not build there)"
			}
			return []string{line}
		}
	}
	all := len(proof.Red) + len(proof.Green) + len(proof.NotRun)
	lines := append(listed(proof.Red, witness("fails on the base")), listed(proof.Green, witness("already passes"))...)
	return Section{
		fmt.Sprintf("Proof of red: %d of %s", len(proof.Red), terminal.Count(all, "new or edited test")),
		append(lines, listed(proof.NotRun, witness("shows nothing"))...),
	}
}

func mutantSection(mutants *gate.Mutants) Section {
	title := fmt.Sprintf("Mutants: %d killed, %d survived", mutants.Killed, mutants.Survived) +
		counted(mutants.TimedOut, "timed out") + counted(mutants.Unreached, "not reached") +
		counted(mutants.Dropped, "did not compile") + counted(mutants.Untried, "not tried")
	return Section{title, listed(mutants.Survivors, func(survivor mutate.Survivor) []string {
		heading := fmt.Sprintf("%s:%d no test notices this change:", survivor.Path, survivor.Line)
		return append([]string{heading}, strings.Split(survivor.Diff(), "\n")...)
	})}
}

// listed returns the lines of the first few items, and counts the others.
func listed[T any](items []T, show func(T) []string) []string {
	var lines []string
	for _, item := range lists.Head(items, testsShown) {
		lines = append(lines, show(item)...)
	}
	if more := len(items) - testsShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more (see --format json)", more))
	}
	return lines
}

// excerpt returns a message's first and last lines, where runners put the cause.
func excerpt(message string, most int) []string {
	var lines []string
	for line := range strings.Lines(message) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			lines = append(lines, "| "+line)
		}
	}
	if len(lines) <= most {
		return lines
	}
	return append(append(lines[:most/2:most/2], "| ..."), lines[len(lines)-most/2:]...)
}

func someRanges(lines []int) string {
	ranges := LineRanges(lines)
	if len(ranges) > 2*testsShown {
		ranges = append(ranges[:2*testsShown], "...")
	}
	return strings.Join(ranges, ", ")
}
