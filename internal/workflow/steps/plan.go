package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
)

// artifactDesign holds a [Design].
const artifactDesign = "design"

// Design is the planner's answer: how the spec will be built.
type Design struct {
	Approach string `json:"approach"`
	Files    []struct {
		Path   string `json:"path"`
		Change string `json:"change"`
	} `json:"files"`
	Dependencies []string `json:"dependencies"`
	Database     []string `json:"database"`
	API          []string `json:"api"`
}

const (
	stringsSchema = `{"type":"array","items":{"type":"string"}}`
	designSchema  = `{"type":"object","additionalProperties":false,"required":["approach","files","dependencies","database","api"],"properties":{` +
		`"approach":{"type":"string","minLength":1},"files":{"type":"array","minItems":1,"items":{"type":"object","additionalProperties":false,` +
		`"required":["path","change"],"properties":{"path":{"type":"string"},"change":{"type":"string"}}}},` +
		`"dependencies":` + stringsSchema + `,"database":` + stringsSchema + `,"api":` + stringsSchema + `}}`
)

func planStep() Type {
	return Type{Name: "plan", Aliases: []string{"planner"}, Role: "planner", Writes: workflow.OwnerPlan, Run: writePlan}
}

func writePlan(ctx context.Context, s *Step) (Result, error) {
	prompt := s.NewPrompt()
	if err := errors.Join(prompt.Files(ctx), prompt.Design(ctx)); err != nil {
		return Result{}, err
	}
	var design Design
	request := agent.Request{System: instructions("planner"), Prompt: prompt.String(), Schema: json.RawMessage(designSchema)}
	if err := s.Consult(ctx, request, &design); err != nil {
		return Result{}, err
	}
	design.redact()
	return Result{Summary: "a plan for " + terminal.Count(len(design.Files), "file")}, s.Attach(ctx, artifactDesign, design)
}

func (d *Design) redact() {
	d.Approach = redact.Text(d.Approach)
	for index, file := range d.Files {
		d.Files[index].Path, d.Files[index].Change = redact.Text(file.Path), redact.Text(file.Change)
	}
	for _, texts := range [][]string{d.Dependencies, d.Database, d.API} {
		for index, text := range texts {
			texts[index] = redact.Text(text)
		}
	}
}

func (d *Design) String() string {
	var text strings.Builder
	text.WriteString(d.Approach + "\n\n")
	for _, file := range d.Files {
		fmt.Fprintf(&text, "File %s: %s\n", file.Path, file.Change)
	}
	for _, part := range d.parts() {
		for _, item := range part.items {
			fmt.Fprintf(&text, "%s: %s\n", part.label, item)
		}
	}
	return text.String()
}

type designPart struct {
	trigger, label string
	items          []string
}

func (d *Design) parts() []designPart {
	return []designPart{{"dependency", "New dependency", d.Dependencies}, {"database", "Database change", d.Database}, {"api", "API change", d.API}}
}

// triggers are those of an architecture review, by the planner's word.
func (d *Design) triggers() (triggers []architecture.Trigger) {
	if len(d.Files) > architecture.MostFiles {
		triggers = append(triggers, architecture.Trigger{Name: "files", Detail: terminal.Count(len(d.Files), "file")})
	}
	for _, part := range d.parts() {
		if len(part.items) > 0 {
			triggers = append(triggers, architecture.Trigger{Name: part.trigger, Detail: part.label + ": " + terminal.List(part.items)})
		}
	}
	return triggers
}

// design returns the run's plan, or nil.
func (s *Step) design(ctx context.Context) (design *Design, err error) {
	err = s.Artifact(ctx, artifactDesign, &design)
	return design, err
}
