package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
)

// control is lingflow's end of the socket to a supervisor. lingflow sends a plan. The
// supervisor answers with one byte that carries the listeners of forwarded ports,
// a report once the command has started, and another once it has ended. It ends
// the command when the socket closes, as it does however lingflow dies.
type control struct {
	conn      *net.UnixConn
	reports   *json.Decoder
	listeners []net.Listener
}

type report struct {
	Failure  string
	Fault    fault
	ExitCode int
	Exceeded Limit
	Conduct  Conduct
}

// fault tells whose fault a failure to start is.
type fault int

const (
	callerFault fault = iota
	systemFault
	programFault
)

func (r report) err() error {
	switch {
	case r.Failure == "":
		return nil
	case r.Fault == systemFault:
		return unavailable(r.Failure)
	case r.Fault == programFault:
		return fmt.Errorf("%w %s", ErrNotFound, r.Failure)
	}
	return errors.New("setting up the sandbox: " + r.Failure)
}

func newControl() (*control, *os.File, error) {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "sandbox"), os.NewFile(uintptr(pair[1]), "supervisor")
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return &control{conn: conn.(*net.UnixConn), reports: json.NewDecoder(conn)}, theirs, nil
}

// begin hands the plan over, and waits to hear that the command has started.
func (c *control) begin(plan *plan) error {
	var first report
	err := json.NewEncoder(c.conn).Encode(plan)
	if err == nil {
		err = c.forward(plan.Ports)
	}
	if err == nil {
		err = c.reports.Decode(&first)
	}
	if err != nil {
		return fmt.Errorf("the sandbox's supervisor ended early: %w", err)
	}
	return first.err()
}

// finish waits for the supervisor's end, and returns its last report if it made one.
func (c *control) finish(child *exec.Cmd) (last report, told bool) {
	defer c.close()
	if told = c.reports.Decode(&last) == nil; !told {
		_ = child.Cancel() // whatever ended the supervisor may have spared its children
	}
	_ = child.Wait() // the report has the status that matters
	return last, told
}

func (c *control) close() {
	c.conn.Close()
	for _, listener := range c.listeners {
		listener.Close()
	}
}
