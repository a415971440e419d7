package debate

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/redact"
)

// Case is the advocate's answer.
type Case struct {
	Reasons    []Reason `json:"reasons"`
	Confidence int      `json:"confidence"`
}

// Reason is a claim with the line that supports it.
type Reason struct {
	Claim    string            `json:"claim"`
	Evidence citation.Citation `json:"evidence"`
}

// Critique is the critic's answer.
type Critique struct {
	Attacks []Attack `json:"attacks"`
}

// The severities of an attack.
const (
	Critical = "critical"
	Warning  = "warning"
	Minor    = "minor"
)

// Attack is a way in which the subject fails. One on something that is missing has no evidence.
type Attack struct {
	Severity   string             `json:"severity"`
	Attack     string             `json:"attack"`
	Evidence   *citation.Citation `json:"evidence"`
	Experiment string             `json:"experiment"`
}

// sideAnswer is a side's answer, whose citations can be checked.
type sideAnswer interface{ citations() []*citation.Citation }

func (c *Case) citations() (all []*citation.Citation) {
	for index := range c.Reasons {
		all = append(all, &c.Reasons[index].Evidence)
	}
	return all
}

func (c *Critique) citations() (all []*citation.Citation) {
	for _, attack := range c.Attacks {
		if attack.Evidence != nil {
			all = append(all, attack.Evidence)
		}
	}
	return all
}

//go:embed prompts/*.md
var prompts embed.FS

// side is the advocate or the critic. Its prompt has its role's name.
type side struct{ role, schema string }

var (
	advocateSide = side{"advocate", `{"type":"object","additionalProperties":false,"required":["reasons","confidence"],"properties":{
"reasons":{"type":"array","minItems":3,"maxItems":3,"items":{"type":"object","additionalProperties":false,"required":["claim","evidence"],
"properties":{"claim":{"type":"string","minLength":1},"evidence":` + citation.Schema + `}}},
"confidence":{"type":"integer","minimum":1,"maximum":10}}}`}
	criticSide = side{"critic", `{"type":"object","additionalProperties":false,"required":["attacks"],"properties":{
"attacks":{"type":"array","minItems":3,"maxItems":3,"items":{"type":"object","additionalProperties":false,"required":["severity","attack","evidence","experiment"],
"properties":{"severity":{"type":"string","enum":["critical","warning","minor"]},"attack":{"type":"string","minLength":1},
"evidence":{"anyOf":[` + citation.Schema + `,{"type":"null"}]},"experiment":{"type":"string","minLength":1}}}}}}`}
)

// ask gives a side no workspace, so that it has no tools and cannot meet the other.
func (s side) ask(ctx context.Context, backend agent.Backend, request agent.Request, brief, evidence string, subject *Subject, out sideAnswer) (agent.Usage, error) {
	system, _ := prompts.ReadFile("prompts/" + s.role + ".md") // it is embedded
	request.Role, request.Workspace, request.System, request.Schema = s.role, "", string(system), json.RawMessage(s.schema)
	request.Prompt = "# Your brief\n\n" + brief + "\n\n# Evidence\n\n" + evidence
	request.Validate = func(answer json.RawMessage) error {
		if err := json.Unmarshal([]byte(redact.Text(string(answer))), out); err != nil {
			return err
		}
		var faults []error
		for _, cited := range out.citations() {
			faults = append(faults, subject.Verify(cited))
		}
		return errors.Join(faults...)
	}
	answer, err := agent.Ask(ctx, backend, request)
	if err != nil {
		err = fmt.Errorf("the %s: %w", s.role, err)
	}
	return answer.Usage, err
}
