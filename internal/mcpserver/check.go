package mcpserver

import (
	"context"
	"errors"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/report"
)

type checkInput struct {
	Path    string   `json:"path,omitempty" jsonschema:"a file or folder, from the project's root; the default is all of it"`
	Content *string  `json:"content,omitempty" jsonschema:"what the file at path would hold; gives the findings that this adds, and writes nothing"`
	Base    string   `json:"base,omitempty" jsonschema:"a git ref such as HEAD or main; judges only the change since"`
	Only    []string `json:"only,omitempty" jsonschema:"some of syntax, secrets, security, paper-tests, tampering, cleanup, architecture, design"`
}

// checkResult is a verdict, less what a model has no use for.
type checkResult struct {
	Decision gate.Decision     `json:"decision"`
	Risk     int               `json:"risk"`
	Findings []finding.Finding `json:"findings"`
	// More counts the findings that are left out: the mildest, and those that only inform.
	More       int                 `json:"more_findings,omitempty"`
	Unchecked  []finding.Unchecked `json:"unchecked"`
	Gates      []gate.Gate         `json:"failing_gates,omitempty"`
	NotChecked []string            `json:"not_checked,omitempty"`
}

func (s *Server) checkCode(ctx context.Context, in checkInput) (any, error) {
	verdict, err := s.judge(ctx, in)
	if err != nil {
		return nil, err
	}
	prominent, _ := report.Prominent(verdict)
	result := checkResult{
		Decision: verdict.Decision, Risk: verdict.Risk, Findings: firstFew(prominent), Unchecked: firstFew(verdict.Unchecked),
		NotChecked: report.NotChecked(verdict),
	}
	result.More = len(verdict.Findings) - len(result.Findings)
	for _, failing := range verdict.Failing() {
		failing.Items = firstFew(failing.Items)
		result.Gates = append(result.Gates, failing)
	}
	return result, nil
}

// firstFew keeps a result under the hosts' limit on tokens, and a list from being null.
func firstFew[T any](items []T) []T {
	return append([]T{}, lists.Head(items, report.DefaultLimit)...)
}

func (s *Server) judge(ctx context.Context, in checkInput) (*gate.Verdict, error) {
	checkout, err := s.open()
	if err != nil {
		return nil, err
	}
	path, err := projectPath(ctx, checkout, in.Path)
	if err != nil {
		return nil, err
	}
	options := gate.Options{Dir: s.root, Base: in.Base, Only: in.Only, Extra: gate.Registered()}
	switch {
	case in.Content == nil:
		options.Paths = []string{path}
		return gate.Check(ctx, options)
	case path == "." || in.Base != "":
		return nil, errors.New("with content, give the file's path, which tells its language, and no base")
	}
	options.Overlay = map[string]string{path: *in.Content}
	return gate.CheckEdit(ctx, checkout, options)
}
