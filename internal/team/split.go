package team

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/testrun"
)

//go:embed split.md
var splitInstructions string

const splitSchema = `{"type": "object", "required": ["tasks"], "properties": {"tasks": {"type": "array", "minItems": 1, "items": {
"type": "object", "required": ["id", "description"], "properties": {
"id": {"type": "string"}, "description": {"type": "string"}, "estimate": {"type": "number"},
"criteria": {"type": "array", "items": {"type": "string"}}, "needs": {"type": "array", "items": {"type": "string"}},
"files": {"type": "array", "items": {"type": "string"}}}}}}}`

// proposal is a task as the analyst gives it, and as it is written out.
type proposal struct {
	ID          string   `json:"id" yaml:"id"`
	Description string   `json:"description" yaml:"description"`
	Criteria    []string `json:"criteria" yaml:"-"`
	Needs       []string `json:"needs" yaml:"needs,omitempty,flow"`
	Files       []string `json:"files" yaml:"files,omitempty,flow"`
	Estimate    float64  `json:"estimate" yaml:"estimate,omitempty"`
	Requirement string   `json:"-" yaml:"requirement"`
}

// Split has the analyst divide a spec into tasks, and returns them as a tasks file that can be
// planned and leaves no criterion out. The analyst reads a copy of the project without its ignored files.
func Split(ctx context.Context, analyst agent.Backend, request agent.Request, checkout *repo.Checkout, whole *spec.Spec) (_ []byte, _ agent.Usage, err error) {
	workspace, err := os.MkdirTemp("", "lingflow-plan-")
	if err != nil {
		return nil, agent.Usage{}, err
	}
	defer func() { err = errors.Join(err, repo.RemoveAll(workspace)) }()
	files, err := checkout.List()
	if err == nil {
		err = repo.Export(checkout, slices.DeleteFunc(slices.Clone(files), testrun.IsInstalled), workspace, "")
	}
	if err != nil {
		return nil, agent.Usage{}, err
	}
	prompt := citation.Fence("The spec", redact.Text(whole.Text)) + "\n\nIts criteria:\n"
	for _, criterion := range whole.Criteria {
		prompt += "- " + criterion.ID + " " + redact.Text(criterion.Text) + "\n"
	}
	var file []byte
	request.Role, request.Workspace, request.Checkout = "analyst", workspace, checkout.Root
	request.System, request.Prompt, request.Schema = splitInstructions, prompt, json.RawMessage(splitSchema)
	request.Validate = func(answer json.RawMessage) (err error) {
		file, err = tasksFile(answer, whole)
		return err
	}
	answer, err := agent.Ask(ctx, analyst, request)
	return file, answer.Usage, err
}

func tasksFile(answer json.RawMessage, whole *spec.Spec) ([]byte, error) {
	var split struct {
		Tasks []*proposal `json:"tasks" yaml:"tasks"`
	}
	if err := json.Unmarshal(answer, &split); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, task := range split.Tasks {
		task.Requirement, task.Description = whole.Name, strings.TrimSpace(task.Description)
		if strings.EqualFold(task.ID, whole.Name) {
			return nil, fmt.Errorf("the id %s is the name of the spec itself; choose another", task.ID)
		}
		if len(task.Criteria) > 0 {
			task.Description += "\n\nIt meets these criteria. A test of one also claims it by this name:"
		}
		for _, id := range task.Criteria {
			index := slices.IndexFunc(whole.Criteria, func(criterion spec.Criterion) bool { return strings.EqualFold(criterion.ID, id) })
			if index < 0 {
				return nil, fmt.Errorf("%s names the criterion %q, which the spec does not have", task.ID, id)
			}
			criterion := whole.Criteria[index]
			taken[criterion.ID] = true
			task.Description += fmt.Sprintf("\n- %s/%s %s", whole.Name, criterion.ID, criterion.Text)
		}
		task.Description = redact.Text(task.Description)
	}
	for _, criterion := range whole.Criteria {
		if !taken[criterion.ID] {
			return nil, fmt.Errorf("no task lists %s among its criteria", criterion.ID)
		}
	}
	file, err := yaml.Dump(split, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err == nil {
		_, err = schedule.Load("the tasks", file)
	}
	return file, err
}
