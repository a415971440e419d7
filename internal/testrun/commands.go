package testrun

import (
	"context"
	"errors"
	"fmt"
)

// notFound is the shell's status for a program that is not installed.
const notFound = 127

// Verification is the result of one of the project's own verify commands.
type Verification struct {
	Package string `json:"package"` // its folder
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	Output  string `json:"output,omitempty"`
}

// Verify opens a session for one [Session.Verify].
func (w Workspace) Verify(ctx context.Context) ([]Verification, error) {
	session, err := w.Open()
	if err != nil {
		return nil, err
	}
	results, err := session.Verify(ctx)
	return results, errors.Join(err, session.Close())
}

// Verify runs the verify commands of testing.yaml.
func (s *Session) Verify(ctx context.Context) ([]Verification, error) {
	var results []Verification
	done := map[string]bool{} // packages of two languages may share a folder, and so its commands
	for _, u := range s.units {
		for _, command := range u.config.Verify {
			if key := u.Dir + "\x00" + command; !done[key] {
				done[key] = true
				result, err := u.verify(ctx, command)
				if err != nil {
					return nil, err
				}
				results = append(results, result)
			}
		}
	}
	return results, nil
}

func (u *unit) verify(ctx context.Context, command string) (Verification, error) {
	result := Verification{Package: u.Dir, Command: command}
	if fault, err := u.setup(ctx); err != nil || fault != nil {
		if fault != nil {
			result.Output = u.tidy(fault.Message)
		}
		return result, err
	}
	end, err := u.runShell(ctx, command)
	if result.Passed = end.status == 0; !result.Passed {
		result.Output = u.tidy(end.output)
	}
	return result, err
}

// setup runs the package's setup commands, once. They often build the project,
// so their failure is a fault of the code unless a program is missing.
func (u *unit) setup(ctx context.Context) (*Fault, error) {
	if u.setUp {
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
	u.setUp = true
	return nil, nil
}

func (u *unit) runShell(ctx context.Context, command string) (ending, error) {
	end, err := u.execute(ctx, process{args: shell(command)})
	if err == nil && end.status == notFound {
		err = u.missingProgram(end)
	}
	return end, err
}

func (u *unit) missingProgram(end ending) error {
	return &EnvironmentError{u.Dir, "a program is missing (" + u.tidy(end.tail()) + ")", "install it, or put it on PATH"}
}
