package workflow

import (
	"errors"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/testrun"
)

// settingsFile holds a project's [Settings], within its policy folder.
const settingsFile = "run.yaml"

// Settings are what a project says of its runs.
type Settings struct {
	// Workflow is the name of the one to use without --workflow.
	Workflow string `yaml:"workflow"`
	// KeepSpecs leaves the spec on the approved branch.
	KeepSpecs bool `yaml:"keep_specs"`
	// Mutate tries mutants of the changed lines.
	Mutate bool           `yaml:"mutate"`
	Review ReviewSettings `yaml:"review"`
	// PromptTokens is the size beyond which a prompt is shortened.
	PromptTokens int `yaml:"prompt_tokens"`

	// Memory and Testing come from files of their own.
	Memory  compress.Memory `yaml:"-"`
	Testing testrun.Config  `yaml:"-"`
}

// Validate implements strictyaml.Validator.
func (s *Settings) Validate() error {
	if s.PromptTokens < 1000 {
		return errors.New("prompt_tokens must be 1000 or more")
	}
	return nil
}

// ReviewSettings are the least scores that pass a review.
type ReviewSettings struct {
	Total    int `yaml:"min_total"`
	Security int `yaml:"min_security"`
}

// Validate implements strictyaml.Validator.
func (r *ReviewSettings) Validate() error {
	if r.Total < 0 || r.Total > 50 || r.Security < 0 || r.Security > 10 {
		return errors.New("min_total goes from 0 to 50, and min_security from 0 to 10")
	}
	return nil
}

// LoadSettings reads a policy's settings over the defaults.
func LoadSettings(p *policy.Policy) (Settings, error) {
	settings := Settings{Workflow: "s-tdd-ee", KeepSpecs: true, Mutate: true, Review: ReviewSettings{Total: 40, Security: 7}, PromptTokens: 50_000}
	err := p.Decode(settingsFile, &settings)
	if err == nil {
		settings.Memory, err = compress.LoadMemory(p)
	}
	if err == nil {
		settings.Testing, err = testrun.LoadConfig(p)
	}
	return settings, err
}
