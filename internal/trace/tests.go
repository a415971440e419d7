package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// declaredTest is a test in the project's source.
type declaredTest struct {
	testmodel.Test
	traced bool // it claims a criterion, or was linked to one
	paper  bool // it cannot fail
}

func (t *declaredTest) key() string { return t.Path + "::" + t.FullName() }

func (b *builder) findTests(ctx context.Context) error {
	files := lists.Filter(b.files, func(file string) bool { return testmodel.MayHoldTests(file) && !layout.IsVendored(file) })
	judge, err := papertest.Check.File(&check.Pass{Project: b.project})
	if err != nil {
		return err
	}
	b.paperIn = func(file string) []finding.Finding { return judge(b.project.Source(file)).Findings }
	found, err := parallel.Map(ctx, files, func(file string) []testmodel.Test { return testmodel.Tests(b.project.Source(file).IR()) })
	for _, test := range slices.Concat(found...) {
		b.tests = append(b.tests, &declaredTest{Test: test})
	}
	return err
}

// linkClaims gives each criterion the tests that name it.
func (b *builder) linkClaims(ctx context.Context) {
	for _, test := range b.tests {
		claims := test.Claims()
		for _, claim := range claims {
			spelledOut := func(other testmodel.Claim) bool { return other.ID == claim.ID && other.Spec != "" }
			if claim.Spec == "" && slices.ContainsFunc(claims, spelledOut) {
				continue
			}
			r := b.find(claim.Spec)
			if claim.Spec == "" {
				r = b.ownerOf(ctx, test, claim.ID)
			}
			if c := r.criterion(claim.ID); c != nil {
				b.link(r, c, test, false)
				continue
			}
			message := fmt.Sprintf("%s claims %s, which no spec has", test.FullName(), claim)
			if r == nil && claim.Spec == "" {
				message = fmt.Sprintf("%s claims %s, and nothing tells of which spec; write SPEC/%[2]s", test.FullName(), claim)
			}
			test.traced = true // one gap is enough
			b.Gaps = append(b.Gaps, Gap{Kind: UnknownClaim, Path: test.Path, Line: test.Line, Message: message})
		}
	}
}

// ownerOf returns the requirement that a bare id means: that of the commit which
// wrote the claim or else the test, or the project's only spec.
func (b *builder) ownerOf(ctx context.Context, test *declaredTest, id string) *Requirement {
	if _, known := b.blamed[test.Path]; !known {
		b.blamed[test.Path] = b.blame(ctx, test.Path)
	}
	var claiming, others []string
	for line := max(test.Line-1, 1); line <= min(test.EndLine, len(b.blamed[test.Path])); line++ {
		text := strings.NewReplacer("-", "", "_", "").Replace(strings.ToUpper(test.Node.File().Line(line)))
		if commit := b.blamed[test.Path][line-1]; strings.Contains(text, strings.ReplaceAll(id, "-", "")) {
			claiming = appendNew(claiming, commit)
		} else if line >= test.Line {
			others = appendNew(others, commit)
		}
	}
	for _, commit := range appendNew(claiming, others...) {
		if written := b.history.byID[commit]; written != nil {
			if specs := b.specsOf(ctx, written); len(specs) == 1 {
				return b.find(spec.NameOf(specs[0]))
			}
		}
	}
	if specs := lists.Filter(b.Requirements, func(r *Requirement) bool { return r.Spec != "" }); len(specs) == 1 {
		return specs[0]
	}
	return nil
}

func (r *Requirement) criterion(id string) *Criterion {
	if r == nil {
		return nil
	}
	if index := slices.IndexFunc(r.Criteria, func(c *Criterion) bool { return c.ID == id }); index >= 0 {
		return r.Criteria[index]
	}
	return nil
}

// linkByHand carries out a line that names a test, or a file of them. It returns what is wrong with it, or "".
func (b *builder) linkByHand(r *Requirement, fact Fact) string {
	file, name, _ := strings.Cut(strings.TrimPrefix(fact.Test, "./"), "::")
	tests := lists.Filter(b.tests, func(test *declaredTest) bool {
		return test.Path == file && (strs.OneOf(name, "", test.Name, test.FullName()) || strings.ReplaceAll(name, "::", ".") == test.FullName())
	})
	if fact.Criterion == "" && r.criterion("") == nil {
		r.Criteria = append(r.Criteria, newCriterion("", r.Title, 0))
	}
	c := r.criterion(fact.Criterion)
	switch {
	case c == nil:
		return fmt.Sprintf("%s has no criterion %s", r.ID, fact.Criterion)
	case len(tests) == 0:
		return fmt.Sprintf("there is no test %s; name one as FILE::NAME, from the project's root", fact.Test)
	}
	for _, test := range tests {
		b.link(r, c, test, true)
	}
	return ""
}

func (b *builder) link(r *Requirement, c *Criterion, test *declaredTest, manual bool) {
	if slices.Contains(c.claimants, test) {
		return
	}
	if _, known := b.paper[test.Path]; !known {
		b.paper[test.Path] = b.paperIn(test.Path)
	}
	test.traced, r.needsTests = true, true
	test.paper = slices.ContainsFunc(b.paper[test.Path], func(f finding.Finding) bool {
		return f.Severity > finding.Low && test.Line <= f.Line && f.Line <= test.EndLine
	})
	c.claimants = append(c.claimants, test)
	c.Tests = append(c.Tests, Test{Path: test.Path, Line: test.Line, Name: test.FullName(), Result: notRun, Manual: manual})
}
