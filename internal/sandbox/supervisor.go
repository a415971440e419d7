package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
)

const (
	supervisorName    = "lingflow-sandbox"
	controlDescriptor = 3
)

// init takes over a binary that was started as a supervisor, before its main or
// TestMain can run. It also keeps this goroutine on one thread, and Linux holds
// capabilities and Landlock rules by thread.
func init() {
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		supervise()
	}
}

type supervisor struct {
	plan    plan
	control *os.File
	ending  sync.Mutex
}

// supervise runs one command, and never returns.
func supervise() {
	syscall.CloseOnExec(controlDescriptor)
	s := &supervisor{control: os.NewFile(controlDescriptor, "lingflow")}
	if err := json.NewDecoder(s.control).Decode(&s.plan); err != nil {
		os.Exit(1)
	}
	listeners, err := isolate(&s.plan)
	s.sendListeners(listeners)
	var actions *os.File
	if err == nil && s.plan.ToolPlaces != nil {
		actions, err = openActions(s.plan.Temp)
	}
	if err != nil {
		s.end(failure(err))
	}
	// A script's "kill 0" reaches us too, and must not end the command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	pid, err := s.spawn()
	if err != nil {
		s.end(report{Failure: fmt.Sprintf("%s: %v", s.plan.Args[0], err), Fault: programFault})
	}
	_ = json.NewEncoder(s.control).Encode(report{}) // if lingflow is gone, the next lines notice
	go func() {
		_, _ = io.Copy(io.Discard, s.control)
		s.end(report{})
	}()
	go func() { s.end(report{ExitCode: killedStatus, Exceeded: watchUsage(&s.plan)}) }()
	status := reap(pid)
	conduct := s.plan.conductSoFar()
	conduct.Actions = readActions(actions)
	s.end(report{ExitCode: status, Conduct: conduct})
}

// unsupported marks a step that fails only where the system forbids or lacks it.
type unsupported struct{ error }

func failure(err error) report {
	if _, ok := errors.AsType[unsupported](err); ok {
		return report{Failure: err.Error(), Fault: systemFault}
	}
	return report{Failure: err.Error(), Fault: callerFault}
}

func (s *supervisor) sendListeners(listeners []int) {
	var rights []byte
	if len(listeners) > 0 {
		rights = syscall.UnixRights(listeners...)
	}
	if err := syscall.Sendmsg(controlDescriptor, []byte{0}, rights, nil, 0); err != nil {
		os.Exit(1)
	}
}

func (s *supervisor) spawn() (int, error) {
	program, err := s.plan.program()
	if err != nil {
		return 0, err
	}
	args := s.plan.Args
	if len(s.plan.Wrapper) > 0 {
		program, args = s.plan.Wrapper[0], append(append(s.plan.Wrapper, program), args[1:]...)
	}
	pid, err := syscall.ForkExec(program, args, &syscall.ProcAttr{Env: s.plan.Env, Files: []uintptr{0, 1, 2}})
	if errors.Is(err, syscall.ENOENT) {
		err = errors.New("the interpreter on its first line is missing, or the line ends in a carriage return")
	}
	// Whoever reads the command's pipes sees them close when the command closes them.
	os.Stdin.Close()
	os.Stdout.Close()
	return pid, err
}

// program finds the command's program in the view that is now in place.
func (p *plan) program() (string, error) {
	if err := os.Setenv("PATH", lookup(p.Env, "PATH")); err != nil {
		return "", err
	}
	program, err := exec.LookPath(p.Args[0])
	if failed, ok := errors.AsType[*exec.Error](err); ok {
		return "", failed.Err
	}
	return program, err
}

// lookup returns the value of a variable.
func lookup(env []string, name string) string {
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// reap collects ended processes, orphans included, until the command is among them.
func reap(command int) int {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return killedStatus
		case pid == command && status.Signaled():
			return 128 + int(status.Signal())
		case pid == command:
			return status.ExitStatus()
		}
	}
}

// end makes the last report and ends every process. The first caller wins.
func (s *supervisor) end(last report) {
	s.ending.Lock()
	_ = json.NewEncoder(s.control).Encode(last) // lingflow may be gone
	// The end of a namespace's first process is the end of all. Elsewhere there is only our group.
	if os.Getpid() != 1 {
		_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	}
	os.Exit(0)
}
