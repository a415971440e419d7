package debate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/factor"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// Rubric is what a debate looks for. Its vetoes add to those of the subject.
type Rubric struct {
	Name     string       `yaml:"name"`
	Vetoes   []RubricVeto `yaml:"vetoes"`
	Advocate string       `yaml:"advocate"`
	Critic   string       `yaml:"critic"`

	file       string
	conditions []*expression.Condition
}

// RubricVeto rejects a subject when its expression holds.
type RubricVeto struct {
	strictyaml.Line

	Name   string `yaml:"name" required:"true"`
	When   string `yaml:"when" required:"true"`
	Reason string `yaml:"reason"`
}

// LoadRubric returns the rubric for a kind of subject: the built-in one, with
// what the named one adds or replaces. name is a file in the policy's rubrics
// folder without its extension, a path, or "".
func LoadRubric(kind *Kind, name string, rules *policy.Policy) (*Rubric, error) {
	rubric := &Rubric{Advocate: kind.advocate, Critic: kind.critic, file: name}
	if name == "" {
		return rubric, nil
	}
	raw, err := rubricText(rubric, rules)
	if err != nil {
		return nil, err
	}
	if err := strictyaml.Decode(rubric.file, raw, rubric); err != nil {
		return nil, err
	}
	for _, veto := range rubric.Vetoes {
		condition, err := expression.Compile(veto.When, kind.example())
		if err != nil {
			return nil, &strictyaml.Error{File: rubric.file, Line: int(veto.Line), Message: err.Error()}
		}
		rubric.conditions = append(rubric.conditions, condition)
	}
	return rubric, nil
}

func rubricText(rubric *Rubric, rules *policy.Policy) ([]byte, error) {
	inPolicy := "rubrics/" + rubric.file + ".yaml"
	if text, known := rules.Files[inPolicy]; known {
		rubric.file = rules.Shown(inPolicy)
		return []byte(text), nil
	}
	raw, err := os.ReadFile(rubric.file)
	if errors.Is(err, fs.ErrNotExist) {
		var names []string
		for _, file := range rules.FilesIn("rubrics") {
			names = append(names, strings.TrimSuffix(path.Base(file), ".yaml"))
		}
		err = fmt.Errorf("%q is neither a file nor a rubric in %s, which has %s", rubric.file, rules.Shown("rubrics"), cmp.Or(strings.Join(names, ", "), "none"))
	}
	return raw, err
}

func (r *Rubric) apply(values expression.Values) ([]Veto, error) {
	var vetoes []Veto
	for index, own := range r.Vetoes {
		veto := Veto{Name: own.Name, Result: factor.Pass, Value: factor.Number(math.NaN()), Detail: "not so: " + own.When}
		if missing := r.conditions[index].Missing(values); len(missing) > 0 {
			veto.Result, veto.Detail = factor.NotEvaluated, "needs "+strings.Join(missing, " and ")
		} else if hit, err := r.conditions[index].Holds(values); err != nil {
			return nil, &strictyaml.Error{File: r.file, Line: int(own.Line), Message: err.Error()}
		} else if hit {
			veto.Result, veto.Detail = factor.Vetoed, cmp.Or(own.Reason, own.When)
		}
		vetoes = append(vetoes, veto)
	}
	return vetoes, nil
}
