package steps

import (
	"context"

	"github.com/lingflow/lingflow/internal/designtokens"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/terminal"
)

// maxTokenText bounds the design tokens in a prompt. A source past it is named instead of being cut.
const maxTokenText = 64 << 10

// DesignTokens adds the project's design tokens exactly as they are written. They are never shortened.
func (p *Prompt) DesignTokens(ctx context.Context) error {
	tree, err := p.step.Git.Commit(ctx, p.step.Run.Tree)
	if err != nil {
		return err
	}
	defer tree.Close()
	paths, _ := tree.List() // a commit is listed when it is opened
	whole := project.New(tree)
	var files []*project.Source
	for _, path := range paths {
		if !layout.IsVendored(path) && !p.step.Policy.Security.Paths.Exclude.Match(path) {
			files = append(files, whole.Source(path))
		}
	}
	sources, _ := designtokens.Find(whole, files) // the gate reports one that cannot be read
	if len(sources) == 0 {
		return nil
	}
	p.Section("Design tokens", "Take every colour, font, radius and spacing from the project's design tokens. The gate reports any other value.")
	var unquoted []string
	room := maxTokenText
	for _, source := range sources {
		if len(source.Verbatim) > room {
			unquoted = append(unquoted, source.Path)
			continue
		}
		room -= len(source.Verbatim)
		p.add("", "The tokens in "+source.Path, redact.File(source.Path, source.Verbatim), true)
	}
	p.List("Further files of design tokens, to read in the workspace", terminal.FirstOf(unquoted, 20))
	return nil
}
