package testrun

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/sandbox"
)

// replyMark opens the lines of a server's output that are meant for lingflow.
const replyMark = "@lingflow "

var (
	errSlow       = errors.New("no answer in time")
	errGone       = errors.New("the runner ended")
	errNeverReady = errors.New("the runner did not start")
)

// server is a runner that stays in the sandbox between trials. It answers "ready",
// and then each line with one. It is started again after it has hung or died.
type server struct {
	unit    *unit
	program process

	running *sandbox.Process
	replies chan string
}

// ask sends a request. The time to start is no part of limit; 0 is the package's own.
func (s *server) ask(ctx context.Context, request string, limit time.Duration) (string, error) {
	if err := s.start(ctx); err != nil {
		return "", err
	}
	go io.WriteString(s.running.Stdin, request+"\n") //nolint:errcheck // a server that is gone shows in the reply
	return s.await(ctx, limit)
}

// try turns a mutant on and sends the request that runs its tests.
func (s *server) try(ctx context.Context, trial Trial, request string) (TrialOutcome, error) {
	if err := cmp.Or(s.start(ctx), s.unit.session.setSwitch(trial.Mutant, trial.Steps)); err != nil {
		return 0, err
	}
	reply, err := s.ask(ctx, request, trial.Limit)
	if err != nil && !errors.Is(err, errSlow) && !errors.Is(err, errGone) {
		return 0, err
	}
	return s.unit.session.trialOutcome(reply == "0", errors.Is(err, errSlow)), nil
}

// start starts the server unless it runs. No mutant is on, or what it loads would keep that one's effect.
func (s *server) start(ctx context.Context) error {
	if s.running != nil {
		return nil
	}
	if err := s.unit.session.setSwitch(0, 0); err != nil {
		return err
	}
	command := s.unit.command(s.program)
	command.Env, command.Stderr, command.Limits.Time = append(command.Env, s.unit.switchVariables()...), io.Discard, 0
	running, err := sandbox.Start(ctx, command)
	if err != nil {
		return err
	}
	replies := make(chan string)
	s.running, s.replies = running, replies
	go func() {
		defer close(replies)
		for lines := bufio.NewReader(running.Stdout); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			if reply, marked := strings.CutPrefix(line, replyMark); marked {
				replies <- strings.TrimSpace(reply)
			}
		}
	}()
	if _, err = s.await(ctx, 0); errors.Is(err, errSlow) || errors.Is(err, errGone) {
		return errNeverReady
	}
	return err
}

func (s *server) await(ctx context.Context, limit time.Duration) (string, error) {
	err := errGone
	select {
	case reply, open := <-s.replies:
		if open {
			return reply, nil
		}
	case <-time.After(cmp.Or(limit, s.unit.config.Timeout.or(defaultTimeout))):
		err = errSlow
	case <-ctx.Done():
	}
	s.stop()
	return "", cmp.Or(ctx.Err(), err)
}

func (s *server) stop() {
	if s == nil || s.running == nil {
		return
	}
	_ = s.running.Close() // however it ends, nothing more is wanted of it
	for range s.replies { // lets the reader finish
	}
	s.running = nil
}

func encodeGroups(trial Trial) string {
	encoded, _ := json.Marshal(trial.Groups) // strings always marshal
	return string(encoded)
}
