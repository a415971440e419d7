// Package command is the backend cmd:PATH, which makes any program an agent.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// temporaryFailure is EX_TEMPFAIL of sysexits.h, with which a program reports its provider's outage.
const temporaryFailure = 75

type backend struct {
	program  string
	settings agent.Settings
}

// Open is an [agent.Opener]. path is a program's path, or its name on PATH.
func Open(path string, settings agent.Settings) (agent.Backend, error) {
	if path == "" {
		return nil, errors.New("cmd needs a program, as in cmd:./agent.sh")
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(os.Getenv("HOME"), rest)
	}
	program, err := sandbox.LookPath(path)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%s is not executable; run chmod +x on it", path)
	} else if err != nil {
		return nil, fmt.Errorf("cmd:%s names no program: %w", path, errors.Unwrap(err))
	}
	program, err = filepath.Abs(program)
	return backend{program, settings.WithDefaults()}, err
}

func (b backend) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	command := request.Command(b.settings.Timeout, b.program)
	command.Stdin = strings.NewReader(strings.TrimLeft(request.System+"\n\n"+request.PromptWithSchema(), "\n"))
	result, err := request.RunProgram(ctx, command)
	answer := agent.Answer{Text: strings.TrimSpace(repo.Decode(result.Stdout)), Notes: agent.NotesOn(result)}
	if len(result.Conduct.Dropped) > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("the sandbox threw away or refused what %s wrote outside its workspace: %s; sandbox.agent_writable in config.yaml can open a folder",
			filepath.Base(b.program), strings.Join(result.Conduct.Dropped, ", ")))
	}
	if err != nil || result.ExitCode == 0 {
		return answer, err
	}
	kind := agent.ErrFailed
	if result.ExitCode == temporaryFailure {
		kind = agent.ErrOutage
	}
	said := strings.TrimSpace(repo.Decode(result.Stderr))
	if said == "" {
		said = answer.Text
	}
	return answer, fmt.Errorf("%w: %s ended with exit status %d: %s", kind, filepath.Base(b.program), result.ExitCode, agent.Shorten(said, 2000))
}
