package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Process is a command that has started.
type Process struct {
	// Stdin and Stdout are the pipes of a helper; see [Start].
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	stop   context.CancelCauseFunc
	done   chan struct{}
	result Result
	err    error
}

// Wait waits until the command and all its children have ended.
func (p *Process) Wait() (Result, error) {
	<-p.done
	return p.result, p.err
}

// Close ends a helper and its children, and closes its pipes.
func (p *Process) Close() error {
	p.stop(nil)
	<-p.done
	_, _ = p.Stdin.Close(), p.Stdout.Close() // the caller may have closed either
	return nil
}

// exceeded is the cause with which a limit cancels a command.
type exceeded Limit

func (e exceeded) Error() string { return "over the limit on " + string(e) }

const killedStatus = 128 + int(syscall.SIGKILL)

// start starts a command. A helper comes with its ends of two pipes.
func start(ctx context.Context, command Command, stdin, stdout *os.File) (*Process, error) {
	plan, err := newPlan(command)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	output := &meter{left: plan.Limits.Output, stop: stop}
	var out, errOut bytes.Buffer
	child := supervisorCommand(ctx, plan)
	child.Stdin = command.Stdin
	child.Stdout, child.Stderr = output.counting(command.Stdout, &out), output.counting(command.Stderr, &errOut)
	if command.Stdout != nil && command.Stdout == command.Stderr {
		child.Stderr = child.Stdout // one pipe keeps the order
	}
	if stdin != nil {
		child.Stdin, child.Stdout = stdin, stdout
	}

	began := time.Now()
	socket, err := launch(child, plan)
	if err != nil {
		err = errors.Join(context.Cause(ctx), err)
		stop(nil)
		plan.release()
		return nil, err
	}
	timer := time.AfterFunc(plan.Limits.Time, func() { stop(exceeded(TimeLimit)) })
	if stdin != nil && command.Limits.Time == 0 {
		timer.Stop()
	}
	process := &Process{stop: stop, done: make(chan struct{})}
	go func() {
		defer close(process.done)
		last, told := socket.finish(child)
		timer.Stop()
		process.result, process.err = conclude(last, told, context.Cause(ctx))
		process.result.Stdout, process.result.Stderr, process.result.Duration = out.Bytes(), errOut.Bytes(), time.Since(began)
		stop(nil)
		plan.release()
	}()
	return process, nil
}

func conclude(last report, told bool, cause error) (Result, error) {
	limit, overLimit := errors.AsType[exceeded](cause)
	switch {
	case overLimit && (!told || Limit(limit) == OutputLimit):
		return Result{ExitCode: killedStatus, Exceeded: Limit(limit)}, nil
	case told:
		return Result{ExitCode: last.ExitCode, Exceeded: last.Exceeded, Conduct: last.Conduct}, nil
	}
	return Result{ExitCode: killedStatus}, cause
}

func supervisorCommand(ctx context.Context, plan *plan) *exec.Cmd {
	child := exec.CommandContext(ctx, self())
	child.Args = []string{supervisorName}
	child.Env = []string{"GOMAXPROCS=1"}
	child.Dir = "/"
	// A session of its own keeps the command away from the user's terminal.
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if !plan.Disabled {
		addNamespaces(child.SysProcAttr, plan)
	}
	child.Cancel = func() error { return syscall.Kill(-child.Process.Pid, syscall.SIGKILL) }
	child.WaitDelay = 2 * time.Second // without namespaces, a daemon may keep the pipes open
	return child
}

// launch starts the supervisor, and returns once the command runs.
func launch(child *exec.Cmd, plan *plan) (*control, error) {
	socket, theirs, err := newControl()
	if err != nil {
		return nil, err
	}
	child.ExtraFiles = []*os.File{theirs}
	err = child.Start()
	theirs.Close()
	if err != nil {
		socket.close()
		if plan.Disabled || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
		return nil, unavailable(fmt.Sprintf("starting its supervisor: %v", err))
	}
	if err := socket.begin(plan); err != nil {
		_ = child.Cancel() // it has usually ended by itself
		_ = child.Wait()
		socket.close()
		return nil, err
	}
	return socket, nil
}
