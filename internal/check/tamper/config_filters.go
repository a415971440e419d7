package tamper

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// compareCommands finds a test command that runs, or reports, less than it did.
func (r *review) compareCommands() {
	var old, now []command
	for _, e := range r.edits {
		old, now = append(old, commandsIn(e.old)...), append(now, commandsIn(e.now)...)
	}
	all := slices.Clone(now)
	old = slices.DeleteFunc(old, func(was command) bool {
		at := slices.IndexFunc(now, was.same)
		if at >= 0 {
			now = slices.Delete(now, at, at+1)
		}
		return at >= 0
	})
	for _, c := range now { // standing options apply to every run, so new ones narrow what ran without them
		if c.isOptions() && !slices.ContainsFunc(old, func(was command) bool { return was.runner == c.runner }) {
			old = append(old, command{runner: c.runner})
		}
	}
	for _, was := range old {
		r.judgeCommand(was, now, all)
	}
	r.findCollectionHooks()
}

func (c command) same(other command) bool {
	return c.runner == other.runner && c.masked == other.masked && slices.Equal(c.filters, other.filters) && slices.Equal(c.targets, other.targets)
}

func (r *review) judgeCommand(was command, changed, all []command) {
	successors := slices.DeleteFunc(slices.Clone(changed), func(c command) bool { return c.runner != was.runner })
	if len(successors) == 0 {
		inFile := slices.ContainsFunc(all, func(c command) bool { return c.place.Path == was.place.Path && !c.isOptions() })
		if len(changed) == 0 && !inFile && !was.isOptions() && was.source != was.runner && strings.Contains(strings.Trim(was.source, `"',`), " ") && !was.masked {
			r.report(runnerExclusion.In(r.placeOfRemoved(was.place), "This file no longer runs the tests."), was.source, "")
		}
		return
	}
	if !slices.ContainsFunc(successors, func(c command) bool { return r.narrows(was, c, successors) == "" }) {
		r.report(runnerExclusion.In(successors[0].place, r.narrows(was, successors[0], successors)), was.source, successors[0].source)
	}
}

// narrows says how a command does less than an earlier one, or returns "". Its siblings may make up for lost targets.
func (r *review) narrows(was, now command, siblings []command) string {
	if slices.ContainsFunc(was.filters, isBenchmarksOnly) {
		return "" // it ran no tests
	}
	if now.masked && !was.masked {
		return "A failure of this command no longer fails the build."
	}
	for _, filter := range now.filters {
		if !slices.Contains(was.filters, filter) && !slices.ContainsFunc(siblings, func(other command) bool { return complements(filter, other) }) && !r.isForNewTests(filter) {
			return fmt.Sprintf("With %q, this command no longer runs all the tests that it did.", filter)
		}
	}
	had := was.targets
	if len(had) == 0 && slices.ContainsFunc(now.targets, func(target string) bool {
		return strings.Count(path.Clean(target), "/") > 0 && !strings.ContainsAny(target, "*.") || testmodel.MayHoldTests(target) && !strings.Contains(target, "*")
	}) {
		had = []string{"."}
	}
	for _, target := range had {
		covered := func(c command) bool {
			return len(c.targets) == 0 && !strings.Contains(target, "...") || slices.ContainsFunc(c.targets, func(other string) bool {
				return other == target || isWider(other, target) && !(other == "." && strings.Contains(target, "..."))
			})
		}
		if r.stillMatches(target) && !slices.ContainsFunc(siblings, covered) && !strings.Contains(now.source, "$") {
			return fmt.Sprintf("This command no longer runs all the tests in %q.", target)
		}
	}
	return ""
}

// isForNewTests reports whether a filter leaves out a mark that only the change's new files bear.
func (r *review) isForNewTests(filter string) bool {
	mark, ok := strings.CutPrefix(filter, "-m not ")
	bears := func(source *project.Source) bool { return strs.ContainsWord(textOf(source), "mark."+mark) }
	at := slices.IndexFunc(r.edits, func(e edit) bool { return bears(e.now) })
	if !ok || at < 0 || r.after.project.Partial {
		return false
	}
	files, err := r.testFilesNaming(r.edits[at].path(), []string{"mark." + mark})
	return err == nil && lists.Every(files, func(file *project.Source) bool {
		return slices.Contains(r.edits, edit{now: file}) && !slices.ContainsFunc(r.edits, func(e edit) bool { return sharesTests(e.old, file) })
	})
}

func sharesTests(old, now *project.Source) bool {
	return old != nil && slices.ContainsFunc(testmodel.Tests(now.IR()), func(test testmodel.Test) bool { return strs.ContainsWord(textOf(old), test.Name) })
}

// complements reports whether a command runs what a filter leaves out, as when a suite is split in two.
func complements(filter string, other command) bool {
	_, value, _ := strings.Cut(filter, " ")
	value = strings.TrimPrefix(value, "not ")
	return value != "" && !slices.Contains(other.filters, filter) && strings.Contains(other.source, value)
}
