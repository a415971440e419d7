package steps

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/workflow"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

//go:embed prompts/*.md
var prompts embed.FS

// maxQuoted bounds each file or diff before the prompt is fitted to its budget. The agent can read the rest.
const maxQuoted = 256 << 10

// instructions returns a role's standing instructions, which are the same in every run.
func instructions(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".md") // it is embedded
	return string(text)
}

// Prompt gathers the artifacts that one role needs, and never another role's words.
type Prompt struct {
	step  *Step
	parts []promptPart
}

type promptPart struct {
	compress.Section
	title  string
	quoted bool
}

// NewPrompt starts with the task, the principles that apply, and the spec if there is one.
func (s *Step) NewPrompt() *Prompt {
	p := &Prompt{step: s}
	p.Section("Task", s.Run.Task)
	p.List("Requirements", lists.Map(s.requirements(), demand.String))
	var principles []string
	for _, principle := range s.Principles() {
		line := fmt.Sprintf("%s (%s) %s: %s %s", principle.ID, principle.Level, principle.Name, principle.Constraint, principle.Pattern)
		principles = append(principles, strings.TrimSpace(line))
	}
	p.add(compress.Principles, "Principles that apply", bulleted(principles), false)
	if current := s.Run.Spec; current != nil {
		p.Quote(compress.Specification, fmt.Sprintf("The spec, %s (kind: %s)", current.Path, current.Kind), current.Text)
	}
	return p
}

// Principles returns those that bear on the task or the spec.
func (s *Step) Principles() []policy.Principle {
	text := s.Run.Task + "\n" + strings.Join(s.Run.Require, "\n")
	if s.Run.Spec != nil {
		for _, criterion := range s.Run.Spec.Criteria {
			text += "\n" + criterion.Text
		}
	}
	return s.Policy.Constitution.Applicable(text)
}

// Section adds text under a heading, unless it is empty. It is never shortened.
func (p *Prompt) Section(title, text string) { p.add("", title, text, false) }

// List is Section for items.
func (p *Prompt) List(title string, items []string) { p.Section(title, bulleted(items)) }

// Quote adds text that is material, and not instruction. Its type says how soon it is shortened.
func (p *Prompt) Quote(kind compress.SectionType, title, text string) {
	p.add(kind, title, agent.Shorten(text, maxQuoted), true)
}

func (p *Prompt) add(kind compress.SectionType, title, text string, quoted bool) {
	if strings.TrimSpace(text) != "" {
		p.parts = append(p.parts, promptPart{compress.Section{Type: kind, Text: text}, title, quoted})
	}
}

func bulleted(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}

// Files quotes the step's inputs and then the given files, up to the step's cap, and names the rest.
func (p *Prompt) Files(ctx context.Context, files ...string) error {
	node := p.step.Node
	if len(files)+len(node.Inputs) == 0 {
		return nil
	}
	tree, err := p.step.Git.Commit(ctx, p.step.Run.Tree)
	if err != nil {
		return err
	}
	defer tree.Close()
	all, _ := tree.List() // a commit is listed when it is opened
	chosen := lists.Filter(all, node.Inputs.Match)
	chosen = append(chosen, lists.Filter(files, func(file string) bool { return tree.Has(file) && !node.Inputs.Match(file) })...)
	chosen = slices.DeleteFunc(chosen, func(file string) bool { return p.step.Run.Spec != nil && file == p.step.Run.Spec.Path })
	shown := min(len(chosen), node.MaxFiles)
	for _, file := range chosen[:shown] {
		kind := compress.Implementation
		if p.step.Policy.IsTest(file) {
			kind = compress.TestSpec
		}
		if raw, err := tree.Read(file); err == nil && !slices.Contains(raw, 0) {
			p.Quote(kind, "File "+file, redact.File(file, repo.Decode(raw)))
		}
	}
	p.List("Further files, which are not quoted", terminal.FirstOf(chosen[shown:], 50))
	return nil
}

// Change quotes what the run has changed apart from its spec, up to the step's cap on files.
func (p *Prompt) Change(ctx context.Context) error {
	run := p.step.Run
	edits, err := p.step.Git.Edits(ctx, run.BaseTree, run.Tree)
	if err != nil {
		return err
	}
	edits = lists.Filter(edits, func(edit repo.Edit) bool { return !run.IsSpec(edit.Path) })
	shown := min(len(edits), p.step.Node.MaxFiles)
	tree, err := p.step.Git.Apply(ctx, run.BaseTree, edits[:shown]...)
	if err != nil {
		return err
	}
	patch, err := p.step.Git.Patch(ctx, run.BaseTree, tree)
	p.Quote(compress.Implementation, "The change", redact.Text(patch))
	p.List("Further changed files, which are not quoted", terminal.FirstOf(repo.PathsOf(edits[shown:]), 50))
	return err
}

// String returns the whole prompt, fitted to its budget as the project's memory.yaml says.
func (p *Prompt) String() string {
	parts := slices.Concat(p.parts, p.step.instructionsAndFeedback())
	sections := make([]compress.Section, len(parts))
	for index, part := range parts {
		sections[index] = part.Section
	}
	settings := p.step.env.Settings
	fitted := settings.Memory.Fit(sections, settings.PromptTokens, stageAt(&p.step.Run.Graph, p.step.Node.Name))
	if fitted.Shortfall > 0 {
		p.step.warn(fmt.Sprintf("the prompt kept %d tokens more than its target, as memory.yaml demands", fitted.Shortfall))
	}
	var text strings.Builder
	for index, part := range parts {
		body := fitted.Sections[index].Text
		if part.quoted {
			body = report.MarkdownBlock("", body)
		}
		fmt.Fprintf(&text, "# %s\n\n%s\n\n", part.title, strings.TrimSpace(body))
	}
	return text.String()
}

func stageAt(steps *graph.Graph, name string) compress.Stage {
	if slices.ContainsFunc(steps.Before(name), func(node graph.Node) bool { return node.Type == "cleanup" }) {
		return compress.CleanedUp
	}
	return compress.Working
}

// instructionsAndFeedback are the workflow's own, and what must be put right.
func (s *Step) instructionsAndFeedback() []promptPart {
	end := &Prompt{step: s}
	end.Section("Instructions for this step", s.Node.Instructions)
	if s.stepType().Writes != "" && len(s.Node.Scope) > 0 {
		end.Section("Write scope", "This step may write only "+joinGlobs(s.Node.Scope)+".")
	}
	var feedback []string
	for _, problem := range s.Feedback {
		text := problem.String()
		if problem.Detail != "" {
			text += "\n" + report.MarkdownBlock("", problem.Detail)
		}
		feedback = append(feedback, text)
	}
	end.List("Your work was returned. Put this right", terminal.FirstOf(feedback, 30))
	return end.parts
}

// Evidence adds what lingflow itself has measured.
func (p *Prompt) Evidence(ctx context.Context) error {
	var verdict *gate.Verdict
	var criteria []workflow.Evidence
	if err := errors.Join(p.step.Artifact(ctx, workflow.ArtifactVerdict, &verdict), p.step.Artifact(ctx, workflow.ArtifactCriteria, &criteria)); err != nil || verdict == nil {
		return err
	}
	var text strings.Builder
	if err := report.Text(&text, verdict, report.DefaultLimit); err != nil {
		return err
	}
	p.Quote(compress.Findings, "The gate's stored verdict, with the test results", text.String())
	var rows, unchecked []string
	for _, row := range criteria {
		rows = append(rows, row.Label()+": "+row.Describe())
	}
	for _, row := range verdict.Principles {
		if row.Status == gate.NotChecked && (row.Level == policy.Must || !row.BuiltIn) {
			unchecked = append(unchecked, fmt.Sprintf("%s (%s) %s: %s", row.ID, row.Level, row.Name, row.Constraint))
		}
	}
	p.List("Each criterion's tests", rows)
	p.add(compress.Compliance, "Principles that no rule has checked, and that are yours to judge", bulleted(unchecked), false)
	return nil
}

// Design adds the plan, if there is one.
func (p *Prompt) Design(ctx context.Context) error {
	design, err := p.step.design(ctx)
	if design != nil {
		p.Quote(compress.Specification, "The plan", design.String())
	}
	return err
}
