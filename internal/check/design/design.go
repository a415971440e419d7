// Package design holds styles to a project's design tokens.
//
// Each file leaves its literals as facts: files.go finds the styles in each kind of file, and
// uses.go the literals in them. They are judged once the whole project's tokens are known.
package design

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/designtokens"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/project"
)

// Check is the design check. Where a project has no tokens it finds nothing.
var Check = check.Check{Name: "design", Rules: []*finding.Rule{offToken, tokenConflict}, File: gatherUses, Tree: judge}

var (
	offToken = &finding.Rule{
		ID: "off-token-value", Title: "A colour, font, radius or spacing that is no design token", Severity: finding.Medium,
		Why: "Each one-off value makes the product look less like itself, and escapes the next change of theme.",
		Fix: "Use the nearest token, or have a new one added to the design system.",
	}
	tokenConflict = &finding.Rule{
		ID: "token-conflict", Title: "Two sources give one design token different values", Severity: finding.Medium,
		Why: "Code that follows one source breaks the other, and only a person knows which is meant.",
		Fix: "Decide which value is right, and correct or regenerate the other source.",
	}
)

func gatherUses(pass *check.Pass) (func(*project.Source) check.Result, error) {
	return func(file *project.Source) check.Result {
		if pass.IsTest(file.Path) {
			return check.Result{}
		}
		var facts cache.Writer
		if uses := usesIn(file); len(uses) > 0 {
			cache.WriteList(&facts, uses, writeUse)
		}
		return check.Result{Facts: facts.Bytes()}
	}, nil
}

func judge(_ context.Context, pass *check.Pass) (result check.Result, _ error) {
	set, faults := designtokens.Find(pass.Project, pass.Files)
	result.Unchecked = faults
	for _, source := range set {
		result.NotChecked = append(result.NotChecked, gapsOf(source)...)
	}
	for _, c := range set.Conflicts() {
		f := tokenConflict.In(c.Second.Place, fmt.Sprintf("%s is %s here, but %s in %s.", c.Second.Name, c.Second.Written, c.First.Written, c.First.Place.Path))
		f.Related = []finding.Step{{Place: c.First.Place, Note: c.First.Name}}
		result.Findings = append(result.Findings, f)
	}
	palettes := designtokens.NewPalettes(set)
	for index, file := range pass.Files {
		if len(set) > 0 && len(pass.Facts[index]) > 0 {
			result.Findings = append(result.Findings, judgeFile(palettes, file, cache.ReadList(cache.NewReader(pass.Facts[index]), readUse))...)
		}
	}
	return result, nil
}

func gapsOf(source *designtokens.Source) (gaps []string) {
	if len(source.Broken) == 1 {
		gaps = append(gaps, "a design token: "+source.Broken[0])
	} else if len(source.Broken) > 1 {
		gaps = append(gaps, fmt.Sprintf("%d design tokens, such as %s", len(source.Broken), source.Broken[0]))
	}
	for _, kind := range slices.Sorted(maps.Keys(source.Open)) {
		gaps = append(gaps, fmt.Sprintf("%s tokens: %s computes some, and is never run", kind, source.Path))
	}
	return gaps
}

func judgeFile(palettes *designtokens.Palettes, file *project.Source, uses []use) (found []finding.Finding) {
	for _, u := range uses {
		palette := palettes.For(file.Path, u.kind)
		value, _ := designtokens.Parse(u.kind, u.literal) // only literals are gathered
		if palette == nil || palette.Allows(value) {
			continue
		}
		nearest := palette.Nearest(value)
		f := offToken.In(finding.In(file.Path, file.Text(), u.span),
			fmt.Sprintf("The %s %s is not a design token; the nearest is %s (%s).", u.kind, u.literal, nearest.Name, nearest.Written))
		f.Related = []finding.Step{{Place: nearest.Place, Note: nearest.Name}}
		found = append(found, f)
	}
	return found
}
