package workflow

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

//go:embed presets/*.yaml
var presets embed.FS

const workflowsDir = "workflows"

// LoadGraph reads a workflow by name, the project's own before a preset, or else from a file.
func LoadGraph(p *policy.Policy, name string, mayBeFile bool, vocabulary graph.Vocabulary) (*graph.Graph, error) {
	if text, own := p.Files[path.Join(workflowsDir, name+".yaml")]; own {
		return graph.Parse(p.Shown(path.Join(workflowsDir, name+".yaml")), []byte(text), vocabulary)
	}
	if raw, err := presets.ReadFile("presets/" + name + ".yaml"); err == nil {
		return graph.Parse(name+".yaml", raw, vocabulary)
	}
	if mayBeFile {
		if raw, err := ReadInput(name); err == nil {
			return graph.Parse(name, raw, vocabulary)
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
	return lists.Union(names)
}

// MaxInput bounds a task, a spec and a workflow file.
const MaxInput = 1 << 20

// ReadInput reads a file that the user has named for a run.
func ReadInput(file string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", file)
	case info.Size() > MaxInput:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", file, MaxInput>>20)
	}
	return os.ReadFile(file)
}
