package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"syscall"
)

// link is lingflow's end of the socket to a supervisor. lingflow sends a plan. The
// supervisor answers with one byte that carries the listeners of forwarded ports,
// a report once the command has started, and another once it has ended. It ends
// the command when the socket closes, as it does however lingflow dies.
type link struct {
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

func newLink() (*link, *os.File, error) {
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
	return &link{conn: conn.(*net.UnixConn), reports: json.NewDecoder(conn)}, theirs, nil
}

func (l *link) close() {
	l.conn.Close()
	for _, listener := range l.listeners {
		listener.Close()
	}
}

// forward takes listeners on the command's loopback, and joins each to the same port on ours.
func (l *link) forward(ports []int) error {
	const descriptorSize, listenersPerPort = 4, 2
	control := make([]byte, syscall.CmsgSpace(descriptorSize*listenersPerPort*len(ports)))
	_, length, _, _, err := l.conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil || length == 0 {
		return err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:length])
	if err != nil {
		return err
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return err
	}
	for _, descriptor := range descriptors {
		file := os.NewFile(uintptr(descriptor), "forwarded port")
		listener, err := net.FileListener(file)
		file.Close()
		if err != nil {
			return err
		}
		l.listeners = append(l.listeners, listener)
		go relayAll(listener)
	}
	return nil
}

func relayAll(listener net.Listener) {
	address := net.JoinHostPort("localhost", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	for {
		inside, err := listener.Accept()
		if err != nil {
			return
		}
		go relay(inside.(*net.TCPConn), address)
	}
}

func relay(inside *net.TCPConn, address string) {
	defer inside.Close()
	outside, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer outside.Close()
	go func() {
		_, _ = io.Copy(outside, inside) // either side's end is the end of the connection
		_ = outside.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(inside, outside)
}
