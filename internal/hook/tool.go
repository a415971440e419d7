package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

// objections are what the gate has to say of one call.
type objections struct {
	serious []finding.Finding
	// tests are paper tests and weakened ones, of which the agent is only told.
	tests []finding.Finding
	// forPerson says why the agent may not decide this alone.
	forPerson string
	warning   string
}

func beforeTool(ctx context.Context, e *event) (answer, error) {
	var o objections
	if e.text("tool_name") == "Bash" {
		o.forPerson = guardCommand(e.command(), e.cwd)
	}
	edits := e.edits()
	for _, change := range edits {
		o.forPerson = cmp.Or(o.forPerson, guardEdit(change))
	}
	for _, p := range e.byProject(edits) {
		if err := o.judge(ctx, p); err != nil {
			return answer{}, err
		}
	}
	a := o.answer(e)
	a.Warning = o.warning
	return a, nil
}

func (o *objections) answer(e *event) answer {
	switch {
	case len(o.serious) > 0:
		return permission("deny", "lingflow refused this edit, and nothing was written. It would add:\n\n"+describe(o.serious)+
			"Fix that and make the edit again. If the finding is wrong, tell the user; do not write the file another way.")
	case o.forPerson != "":
		return e.needsPerson(o.forPerson)
	case len(o.tests) > 0:
		return answer{Specific: &specific{Event: preToolUse, Context: "lingflow allowed this edit, but it makes the tests prove less:\n\n" +
			describe(o.tests) + "Mend that before you finish, or a person will have to review it."}}
	}
	return answer{}
}

// proposal is what a call would write in one project.
type proposal struct {
	checkout     *repo.Checkout
	files        map[string]string
	ignoredFiles map[string]bool
}

// byProject leaves out scratch files: those in no repository, and outside the host's folder.
func (e *event) byProject(edits []edit) map[string]*proposal {
	proposals := map[string]*proposal{}
	for _, change := range edits {
		checkout, err := repo.Open(existingFolder(change.file))
		if err != nil || checkout.Git == nil {
			checkout, err = repo.Open(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), e.cwd))
		}
		if err != nil || !change.known {
			continue
		}
		if path, inside := checkout.Rel(change.file); inside && !layout.IsPolicy(path) {
			if proposals[checkout.Root] == nil {
				proposals[checkout.Root] = &proposal{checkout, map[string]string{}, map[string]bool{}}
			}
			proposals[checkout.Root].files[path] = change.after
		}
	}
	return proposals
}

func existingFolder(file string) string {
	folder := filepath.Dir(file)
	if _, err := os.Stat(folder); err != nil && folder != file {
		return existingFolder(folder)
	}
	return folder
}

func (o *objections) judge(ctx context.Context, p *proposal) error {
	rules, err := policy.Load(p.checkout)
	if err != nil {
		o.warning = fmt.Sprintf("lingflow cannot read the policy, so this edit was judged by the defaults: %v", err)
		if rules, err = policy.New(nil); err != nil {
			return err
		}
	}
	verdict, err := gate.ScreenEdit(ctx, p.checkout, gate.Options{
		Overlay: p.files, Policy: rules,
		Only: []string{secrets.Check.Name, security.Check.Name, papertest.Check.Name, tamper.Check.Name},
	}, matters)
	if err != nil {
		return err
	}
	var serious []finding.Finding
	for _, f := range verdict.Findings {
		switch {
		case !matters(f), p.ignored(ctx, f):
		case !aboutTests(f):
			serious = append(serious, f)
		case !halfWritten(verdict, f.Path):
			o.tests = append(o.tests, f)
		}
	}
	if len(serious) > 0 {
		o.serious = append(o.serious, slices.DeleteFunc(serious, p.onlyUncovered(verdict))...)
	}
	if suppressions := p.newSuppressions(ctx, verdict); len(suppressions) > 0 {
		o.forPerson = cmp.Or(o.forPerson, "This edit silences lingflow, which only a person decides: "+strings.Join(suppressions, "; ")+".")
	}
	return nil
}

func aboutTests(f finding.Finding) bool {
	return f.Check == papertest.Check.Name || f.Check == tamper.Check.Name
}

func matters(f finding.Finding) bool {
	if aboutTests(f) {
		return f.Severity > finding.Low
	}
	return f.Severity >= finding.High && f.Check != syntax.Check.Name
}

func halfWritten(verdict *gate.Verdict, path string) bool {
	return slices.ContainsFunc(verdict.Unchecked, func(file finding.Unchecked) bool { return file.Path == path })
}

// onlyUncovered returns a test for the findings that seem new only because a file does
// not parse, or did not: none of their lines is the edit's.
func (p *proposal) onlyUncovered(verdict *gate.Verdict) func(finding.Finding) bool {
	disk, broken := project.New(p.checkout), false
	for path := range p.files {
		old := disk.Source(path)
		broken = broken || halfWritten(verdict, path) || (old.Err() == nil && old.Language != "" && len(old.IR().Errors) > 0)
	}
	if !broken {
		return func(finding.Finding) bool { return false }
	}
	added := map[string][]int{}
	for path, after := range p.files {
		added[path] = repo.AddedLines(disk.Source(path).Text().Source, after)
	}
	edited := func(step finding.Step) bool {
		lines := added[step.Path]
		next, _ := slices.BinarySearch(lines, step.Line)
		return next < len(lines) && lines[next] <= max(step.Line, step.EndLine)
	}
	return func(f finding.Finding) bool {
		return !edited(finding.Step{Place: f.Place}) && !slices.ContainsFunc(f.Flow, edited)
	}
}

// ignored reports whether a finding rests on an edited file that git would not commit, as with a key in .env.
func (p *proposal) ignored(ctx context.Context, f finding.Finding) bool {
	return p.ignores(ctx, f.Path) || slices.ContainsFunc(f.Flow, func(step finding.Step) bool { return p.ignores(ctx, step.Path) })
}

// ignores starts git, so it is asked only before an objection, and once for a file.
func (p *proposal) ignores(ctx context.Context, path string) bool {
	_, edited := p.files[path]
	if _, asked := p.ignoredFiles[path]; edited && !asked {
		p.ignoredFiles[path] = p.checkout.Ignores(ctx, path)
	}
	return p.ignoredFiles[path]
}

func (p *proposal) newSuppressions(ctx context.Context, verdict *gate.Verdict) []string {
	var added []string
	for _, failing := range verdict.Failing() {
		if failing.Name == gate.GatePolicy {
			for _, item := range failing.Items {
				if !p.ignores(ctx, item.Path) {
					added = append(added, item.Path+" "+item.Reason)
				}
			}
		}
	}
	return added
}
