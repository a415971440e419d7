// Package report renders a verdict, for people and for other programs.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
)

// Location returns "path:line", or the path of a finding about a whole file.
func Location(place finding.Place) string {
	if place.Line == 0 {
		return place.Path
	}
	return place.Path + ":" + strconv.Itoa(place.Line)
}

// LineRanges returns sorted lines as "3" and "7-9".
func LineRanges(lines []int) (ranges []string) {
	for start, end := 0, 0; start < len(lines); start = end + 1 {
		for end = start; end+1 < len(lines) && lines[end+1] == lines[end]+1; {
			end++
		}
		text := strconv.Itoa(lines[start])
		if end > start {
			text += "-" + strconv.Itoa(lines[end])
		}
		ranges = append(ranges, text)
	}
	return ranges
}

// CWEs returns "CWE-77, CWE-78".
func CWEs(numbers []int) string {
	return strings.Join(lists.Map(numbers, func(number int) string { return "CWE-" + strconv.Itoa(number) }), ", ")
}

// RuleName returns "sql-injection (CWE-89)".
func RuleName(f finding.Finding) string {
	if len(f.CWE) == 0 {
		return f.Rule
	}
	return f.Rule + " (" + CWEs(f.CWE) + ")"
}

// Why returns why a finding matters. A program's own rule has no such sentence here.
func Why(f finding.Finding) string { return ruleOf(f).Why }

func ruleOf(f finding.Finding) finding.Rule {
	if rule, known := gate.RuleByID(f.Rule); known {
		return *rule.Rule
	}
	return finding.Rule{ID: f.Rule, Title: f.Rule, Severity: f.Severity, CWE: f.CWE, Fix: f.Fix}
}

// Prominent splits the findings into those worth a reader's time now, and those
// that only inform beside them. When informing checks are all that was asked
// for, or are gates, theirs are prominent too.
func Prominent(v *gate.Verdict) (prominent, informing []finding.Finding) {
	onlyInforming := !slices.ContainsFunc(v.Checks, func(name string) bool { return !gate.Informs(name) })
	for _, f := range v.Findings {
		gated := slices.ContainsFunc(v.Gates, func(g gate.Gate) bool { return g.Name == f.Check })
		if gate.Informs(f.Check) && !onlyInforming && !gated {
			informing = append(informing, f)
		} else {
			prominent = append(prominent, f)
		}
	}
	return prominent, informing
}

// Tally returns "2 critical, 1 medium".
func Tally(findings []finding.Finding) string {
	return tally(findings, func(f finding.Finding) string { return f.Severity.String() })
}

// tally counts items by name, in the order in which the names first occur.
func tally[T any](items []T, nameOf func(T) string) string {
	var names []string
	counts := map[string]int{}
	for _, item := range items {
		name := nameOf(item)
		if counts[name]++; counts[name] == 1 {
			names = append(names, name)
		}
	}
	for index, name := range names {
		names[index] = fmt.Sprintf("%d %s", counts[name], name)
	}
	return strings.Join(names, ", ")
}

// Scope says in a sentence what was read, and what was set aside.
func Scope(v *gate.Verdict) string {
	sentence := "Checked " + terminal.Count(v.Files.Checked, "file")
	if v.Base != "" {
		sentence = fmt.Sprintf("Checked %s changed since %.10s", terminal.Count(v.Files.Checked, "file"), v.Base)
	}
	var skipped []string
	for _, reason := range slices.Sorted(maps.Keys(v.Files.Skipped)) {
		skipped = append(skipped, fmt.Sprintf("%d %s", v.Files.Skipped[reason], reason))
	}
	if len(skipped) > 0 {
		sentence += "; skipped " + strings.Join(skipped, ", ")
	}
	if v.Old > 0 {
		sentence += "; " + terminal.Count(v.Old, "older finding") + " not shown"
	}
	if len(v.Suppressed) > 0 {
		sentence += "; " + terminal.Count(len(v.Suppressed), "finding") + " suppressed"
	}
	return sentence + "."
}

// NotChecked lists, a line each, all that the verdict does not vouch for and
// that no failing gate already names.
func NotChecked(v *gate.Verdict) []string {
	lines := slices.Clone(v.NotChecked)
	gated := slices.ContainsFunc(v.Failing(), func(g gate.Gate) bool { return g.Name == gate.GateUnanalysed })
	if len(v.Unanalysed) > 0 && !gated {
		paths := lists.Map(v.Unanalysed, func(file finding.Unchecked) string { return file.Path })
		lines = append(lines, terminal.Count(len(paths), "file")+" that can run unread: "+terminal.ListOf(paths, 3))
	}
	var own, builtIn []string
	for _, row := range v.Principles {
		if row.Status == gate.NotChecked && row.BuiltIn {
			builtIn = append(builtIn, row.ID)
		} else if row.Status == gate.NotChecked {
			own = append(own, row.Title())
		}
	}
	if all := slices.Concat(own, builtIn); len(all) > 0 {
		lines = append(lines, terminal.Count(len(all), "principle")+" with no rule: "+terminal.ListOf(all, max(len(own), 3)))
	}
	return lines
}

// Headline returns the decision, with the risk and any acceptance.
func Headline(v *gate.Verdict) string {
	headline := fmt.Sprintf("%s, risk %d", strings.ToUpper(string(v.Decision)), v.Risk)
	if accepted := v.Accepted; accepted != nil {
		headline += "; the review was accepted by " + cmp.Or(accepted.By, "a person")
		if accepted.Comment != "" {
			headline += ": " + accepted.Comment
		}
	}
	return headline
}

func itemLine(item finding.Unchecked) string {
	return strings.TrimPrefix(item.Path+": "+item.Reason, ": ")
}

// Standing returns "1 violated, 4 satisfied, 20 not applicable".
func Standing(rows []gate.Compliance) string {
	order := []gate.Status{gate.Violated, gate.NotChecked, gate.Satisfied, gate.NotApplicable}
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b gate.Compliance) int {
		return slices.Index(order, a.Status) - slices.Index(order, b.Status)
	})
	return tally(rows, func(row gate.Compliance) string { return strings.ReplaceAll(string(row.Status), "_", " ") })
}

// Evidence says what a principle's status rests on.
func Evidence(v *gate.Verdict, row gate.Compliance) string {
	var places []string
	switch row.Status {
	case gate.Violated:
		waiting := row.Violations // in the order of the findings
		for _, f := range v.Findings {
			if len(waiting) > 0 && waiting[0] == f.Fingerprint {
				places, waiting = append(places, Location(f.Place)), waiting[1:]
			}
		}
		return "broken at " + terminal.ListOf(places, 5)
	case gate.NotChecked:
		return "no rule; a question for the reviewer"
	case gate.NotApplicable:
		return "no place where it could be broken was found"
	}
	if row.Examined == 0 {
		return "nothing that it forbids is used"
	}
	for _, place := range lists.Head(row.Places, 5) {
		places = append(places, Location(place))
	}
	if row.Examined > len(places) {
		return fmt.Sprintf("examined %s and %d more", strings.Join(places, ", "), row.Examined-len(places))
	}
	return "examined " + strings.Join(places, ", ")
}
