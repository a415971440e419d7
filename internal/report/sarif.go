package report

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/version"
)

// GitHub refuses a file past these.
const (
	sarifMaxResults   = 25_000
	sarifMaxLocations = 1_000
)

// sarifMaxSteps keeps a file under GitHub's 10 MB, once compressed. The results past it,
// which are the mildest, go without their paths.
const sarifMaxSteps = 100_000

type object = map[string]any

// SARIF writes a verdict as SARIF 2.1.0. properties, if given, adds to each result's own.
func SARIF(out io.Writer, v *gate.Verdict, properties func(index int) map[string]any) error {
	rules, results := []object{}, []object{}
	var ruleIDs []string
	steps := 0
	add := func(f finding.Finding) object {
		if steps += min(len(f.Flow), sarifMaxLocations) + min(len(f.Related), sarifMaxLocations); steps > sarifMaxSteps {
			f.Flow, f.Related = nil, nil
		}
		if !slices.Contains(ruleIDs, f.Rule) {
			ruleIDs, rules = append(ruleIDs, f.Rule), append(rules, sarifRule(f))
		}
		results = append(results, sarifResult(f, slices.Index(ruleIDs, f.Rule)))
		return results[len(results)-1]
	}
	for index, f := range lists.Head(v.Findings, sarifMaxResults) {
		own := object{"severity": f.Severity, "check": f.Check}
		if add(f)["properties"] = own; properties != nil {
			maps.Copy(own, properties(index))
		}
	}
	for _, s := range v.Suppressed[:min(len(v.Suppressed), sarifMaxResults-len(results))] {
		add(s.Finding)["suppressions"] = []object{{"kind": "inSource", "justification": s.Reason}}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "lingflow", "version": version.String(), "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": sarifNotifications(v)}},
			"properties":  object{"decision": v.Decision, "risk": v.Risk, "gates": v.Gates, "reviewId": v.ReviewID},
		}},
	})
}

func sarifRule(f finding.Finding) object {
	rule := ruleOf(f)
	tags := []string{f.Check}
	properties := object{}
	if len(rule.CWE) > 0 {
		tags = slices.Compact(append(tags, "security"))
		properties["security-severity"] = [...]string{finding.Low: "2.0", finding.Medium: "5.5", finding.High: "8.0", finding.Critical: "9.5"}[f.Severity]
	}
	for _, cwe := range rule.CWE {
		tags = append(tags, "external/cwe/cwe-"+strconv.Itoa(cwe))
	}
	properties["tags"] = tags
	return object{
		"id":                   rule.ID,
		"shortDescription":     message(rule.Title),
		"fullDescription":      message(cmp.Or(rule.Why, rule.Title)),
		"help":                 message(cmp.Or(rule.Fix, rule.Title)),
		"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
		"properties":           properties,
	}
}

func sarifResult(f finding.Finding, ruleIndex int) object {
	result := object{
		"ruleId": f.Rule, "ruleIndex": ruleIndex, "level": sarifLevel(f.Severity),
		"message":             message(f.Message),
		"locations":           []object{sarifLocation(f.Place)},
		"partialFingerprints": object{"lingflow/v1": f.Fingerprint},
	}
	var flow, related []object
	for _, step := range f.Flow[max(0, len(f.Flow)-sarifMaxLocations):] {
		flow = append(flow, object{"location": sarifStep(step)})
	}
	if len(flow) > 0 {
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": flow}}}}
	}
	for index, step := range lists.Head(f.Related, sarifMaxLocations) {
		related = append(related, sarifStep(step))
		related[index]["id"] = index
		result["relatedLocations"] = related
	}
	return result
}

func sarifStep(step finding.Step) object {
	location := sarifLocation(step.Place)
	location["message"] = message(cmp.Or(step.Note, Location(step.Place)))
	return location
}

func sarifLocation(place finding.Place) object {
	region := object{"startLine": max(place.Line, 1)}
	if place.Column > 0 && place.EndColumn > 0 {
		region["startColumn"], region["endLine"], region["endColumn"] = place.Column, place.EndLine, place.EndColumn
	}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: place.Path}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           region,
	}}
}

func sarifNotifications(v *gate.Verdict) []object {
	notifications := []object{}
	for _, file := range v.Unchecked {
		notifications = append(notifications, object{
			"level": "warning", "message": message("Not analysed: " + file.Reason), "locations": []object{sarifLocation(finding.Place{Path: file.Path})},
		})
	}
	lines := NotChecked(v)
	if over := len(v.Findings) - sarifMaxResults; over > 0 {
		lines = append(lines, terminal.Count(over, "lesser finding")+" did not fit in this file")
	}
	for _, line := range lines {
		notifications = append(notifications, object{"level": "note", "message": message("Not checked: " + line)})
	}
	return notifications
}

func sarifLevel(severity finding.Severity) string {
	return [...]string{finding.Low: "note", finding.Medium: "warning", finding.High: "error", finding.Critical: "error"}[severity]
}

// message escapes brackets where SARIF would take them for a link, as in handlers[name](request).
func message(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}
