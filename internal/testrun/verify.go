package testrun

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Verification is the result of one of the project's own verify commands.
type Verification struct {
	Package string `json:"package"` // its folder
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	Output  string `json:"output,omitempty"`
}

// Verify runs the verify commands of testing.yaml.
func (w Workspace) Verify(ctx context.Context) (results []Verification, err error) {
	s, err := w.Open()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	for _, u := range s.units {
		for _, command := range u.config.Verify {
			// Packages of two languages may share a folder, and so its commands.
			if slices.ContainsFunc(results, func(done Verification) bool { return done.Package == u.Dir && done.Command == command }) {
				continue
			}
			result, err := u.verify(ctx, command)
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
	}
	return results, nil
}

func (u *unit) verify(ctx context.Context, command string) (Verification, error) {
	result := Verification{Package: u.Dir, Command: command}
	if fault, err := u.setup(ctx); err != nil {
		return result, err
	} else if fault != nil {
		result.Output = u.clean(fault.Message)
		return result, nil
	}
	end, err := u.runShell(ctx, command)
	if result.Passed = end.status == 0; !result.Passed {
		result.Output = u.clean(end.output)
	}
	return result, err
}

// setup runs the package's setup commands, once. They often build the project,
// so their failure is a fault of the code unless a program is missing.
func (u *unit) setup(ctx context.Context) (*Fault, error) {
	if u.isSetUp {
		return nil, nil
	}
	for _, command := range u.config.Setup {
		end, err := u.runShell(ctx, command)
		if err != nil {
			return nil, err
		}
		if end.status != 0 {
			return &Fault{Kind: diagnoseBuild(end.output), Message: fmt.Sprintf("the setup command %q failed\n%s", command, end.tail())}, nil
		}
	}
	u.isSetUp = true
	return nil, nil
}

func (u *unit) runShell(ctx context.Context, command string) (exit, error) {
	end, err := u.execute(ctx, process{args: shell(command)})
	if err == nil && end.status == notFound {
		err = u.missingProgram(end)
	}
	return end, err
}
