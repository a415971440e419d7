package review

import (
	"context"
	_ "embed" // the reviewer's instructions
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/redact"
)

//go:embed reviewer.md
var instructions string

// shortestScenario keeps a label such as "SQL injection" from passing as a scenario. It counts bytes, so that Chinese needs fewer letters.
const shortestScenario = 30

// answer is the model's.
type answer struct {
	Answers  map[string]string `json:"answers"`
	Findings []Finding         `json:"findings"`
}

// Ask has a model answer every question, and judges again. request carries the
// step, the budget and the sandbox's flags, and in Prompt any further instructions.
// The review holds what was spent even if there is an error.
func (r *Review) Ask(ctx context.Context, backend agent.Backend, request agent.Request) error {
	evidence, err := r.Dossier.Evidence()
	if err != nil {
		return err
	}
	var given answer
	request.Role, request.System, request.Schema = r.Kind.Role(), instructions, r.schema()
	request.Prompt = r.prompt() + request.Prompt + "\n\n# Evidence\n\n" + evidence
	request.Validate = func(raw json.RawMessage) error {
		given = answer{}
		if err := json.Unmarshal(raw, &given); err != nil {
			return err
		}
		return r.verify(given.Findings)
	}
	reply, err := agent.Ask(ctx, backend, request)
	if r.Usage = reply.Usage; err != nil {
		return fmt.Errorf("the %s review: %w", r.Kind, err)
	}
	r.takeAnswer(given)
	return nil
}

func (r *Review) prompt() string {
	var facts, prompt strings.Builder
	fmt.Fprintf(&prompt, "# The %s review\n\nAnswer each of these.\n\n", r.Kind)
	fmt.Fprintf(&facts, "The review is due for: %s\n", architecture.Describe(r.Triggers))
	for _, question := range r.Questions {
		fmt.Fprintf(&prompt, "- %s: %s\n", question.ID, question.Question)
		for _, fact := range question.Facts {
			fmt.Fprintf(&facts, "%s: %s\n", question.ID, fact)
		}
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&facts, "%s: already reported, %s:%d: %s\n", f.Question, f.Evidence.Path, f.Evidence.Line, f.Problem)
	}
	return prompt.String() + "\n# What code has established\n\n" + citation.Fence("facts", facts.String()+r.DataFlow) + "\n"
}

func (r *Review) schema() json.RawMessage {
	const text = `{"type":"string","minLength":1}`
	var ids, answers []string
	for _, question := range r.Questions {
		ids, answers = append(ids, `"`+question.ID+`"`), append(answers, `"`+question.ID+`":`+text)
	}
	return fmt.Appendf(nil, `{"type":"object","additionalProperties":false,"required":["answers","findings"],"properties":{
"answers":{"type":"object","additionalProperties":false,"required":[%[1]s],"properties":{%[2]s}},
"findings":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["question","severity","problem","scenario","fix","evidence"],
"properties":{"question":{"type":"string","enum":[%[1]s]},"severity":{"type":"string","enum":["critical","high","medium","low"]},
"problem":%[3]s,"scenario":%[3]s,"fix":%[3]s,"evidence":%[4]s}}}}}`, strings.Join(ids, ","), strings.Join(answers, ","), text, citation.Schema)
}

func (r *Review) verify(findings []Finding) error {
	var faults []error
	for index := range findings {
		f := &findings[index]
		faults = append(faults, r.Dossier.Verify(&f.Evidence))
		if len(strings.TrimSpace(f.Scenario)) < shortestScenario || f.Scenario == f.Problem {
			faults = append(faults, fmt.Errorf("%q is no concrete scenario: say who does what, and what then happens", f.Scenario))
		}
	}
	return errors.Join(faults...)
}

func (r *Review) takeAnswer(given answer) {
	for index := range r.Questions {
		r.Questions[index].Answer = redact.Text(given.Answers[r.Questions[index].ID])
	}
	for _, f := range given.Findings {
		f.Problem, f.Scenario, f.Fix = redact.Text(f.Problem), redact.Text(f.Scenario), redact.Text(f.Fix)
		r.Findings = append(r.Findings, f)
	}
	r.answered = true
	r.judge()
}
