package workflow

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// SettingsFile holds a project's [Settings], within its policy folder.
const SettingsFile = "run.yaml"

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

	memory  compress.Memory
	testing testrun.Config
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

func loadSettings(p *policy.Policy) (Settings, error) {
	settings := Settings{Workflow: "s-tdd-ee", KeepSpecs: true, Mutate: true, Review: ReviewSettings{Total: 40, Security: 7}, PromptTokens: 50_000}
	err := p.Decode(SettingsFile, &settings)
	if err == nil {
		settings.memory, err = compress.LoadMemory(p)
	}
	if err == nil {
		settings.testing, err = testrun.LoadConfig(p)
	}
	return settings, err
}

//go:embed presets/*.yaml
var presets embed.FS

const workflowsDir = "workflows"

// loadGraph reads a workflow by name, the project's own before a preset, or else from a file.
func (t stepTypes) loadGraph(p *policy.Policy, name string, mayBeFile bool) (*graph.Graph, error) {
	if text, own := p.Files[path.Join(workflowsDir, name+".yaml")]; own {
		return graph.Parse(p.Shown(path.Join(workflowsDir, name+".yaml")), []byte(text), t.vocabulary())
	}
	if raw, err := presets.ReadFile("presets/" + name + ".yaml"); err == nil {
		return graph.Parse(name+".yaml", raw, t.vocabulary())
	}
	if mayBeFile {
		if raw, err := readInput(name); err == nil {
			return graph.Parse(name, raw, t.vocabulary())
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("there is no workflow %q; choose from %s, or give --workflow a file", name, strings.Join(workflowNames(p), ", "))
}

func workflowNames(p *policy.Policy) []string {
	names, _ := fs.Glob(presets, "presets/*.yaml") // the pattern is valid
	names = append(names, p.FilesIn(workflowsDir)...)
	for index, file := range names {
		names[index] = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// maxInput bounds a task, a spec and a workflow file.
const maxInput = 1 << 20

func readInput(file string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", file)
	case info.Size() > maxInput:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", file, maxInput>>20)
	}
	return os.ReadFile(file)
}
