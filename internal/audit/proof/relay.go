package proof

import (
	"encoding/json"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// The relay is lingflow itself, started again beside the application: it is the only way
// onto the sandbox's loopback. It carries out orders from its input, and judges nothing.
const relayArgument = "lingflow-proof-relay"

func init() {
	if len(os.Args) == 2 && os.Args[1] == relayArgument {
		relay(os.Stdin, os.Stdout)
		os.Exit(0)
	}
}

// relayOrder asks the relay for a report, after it has sent Request to Port if there is one.
type relayOrder struct {
	Port    int
	Request []byte
	// Seed has the databases seeded before the request, and read after it.
	Seed *seed
	// Listen opens a new listener, so that a call can be traced to one marker. Called asks about the one at a port.
	Listen bool
	Called int
}

type relayReport struct {
	Response []byte
	// Down says that nothing listens on the order's port.
	Down bool
	Rows string
	// Ports are those on which the application listens.
	Ports []int
	// Listener is the port of a new listener, and Called says that the one asked about has had a connection.
	Listener int
	Called   bool
}

const (
	responseLimit   = 15 * time.Second
	largestResponse = 4 << 20
)

func relay(in io.Reader, out io.Writer) {
	var own traps
	for orders, reports := json.NewDecoder(in), json.NewEncoder(out); ; {
		var o relayOrder
		if orders.Decode(&o) != nil {
			return
		}
		var report relayReport
		switch {
		case o.Listen:
			report.Listener = own.open()
		case o.Called != 0:
			report.Called = own.at(o.Called) != nil && own.at(o.Called).called.Load()
		case o.Request == nil:
			report.Ports = slices.DeleteFunc(listeningPorts(), func(port int) bool { return own.at(port) != nil })
		default:
			o.Seed.apply()
			report.Response, report.Down = exchange(o.Port, o.Request)
			report.Rows = o.Seed.rows()
		}
		if reports.Encode(report) != nil {
			return
		}
	}
}

// trap is a listener that one marker names.
type trap struct {
	net.Listener
	called atomic.Bool
}

func (t *trap) port() int { return t.Addr().(*net.TCPAddr).Port }

// traps are the newest listeners.
type traps []*trap

// open returns the port of a new trap, or 0 if there is none to be had.
func (all *traps) open() int {
	const most = 512
	if len(*all) == most {
		(*all)[0].Close()
		*all = (*all)[1:]
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0
	}
	t := &trap{Listener: listener}
	*all = append(*all, t)
	go t.answerCalls()
	return t.port()
}

func (all *traps) at(port int) *trap {
	if index := slices.IndexFunc(*all, func(t *trap) bool { return t.port() == port }); index >= 0 {
		return (*all)[index]
	}
	return nil
}

func (t *trap) answerCalls() {
	for {
		conn, err := t.Accept()
		if err != nil {
			return
		}
		t.called.Store(true)
		go func() {
			defer conn.Close()
			_ = conn.SetDeadline(time.Now().Add(time.Second)) // the call has been counted, whatever becomes of it
			_, _ = conn.Read(make([]byte, 1<<16))
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}")
		}()
	}
}

func exchange(port int, request []byte) (response []byte, down bool) {
	for _, address := range []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()} {
		conn, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(netip.AddrPortFrom(address, uint16(port))))
		if err != nil {
			continue
		}
		_ = conn.SetDeadline(time.Now().Add(responseLimit)) // any failure leaves a short response
		_, _ = conn.Write(request)
		response, _ = io.ReadAll(io.LimitReader(conn, largestResponse))
		conn.Close()
		return response, false
	}
	return nil, true
}

// listeningPorts reads the table of the sandbox's own network.
func listeningPorts() (ports []int) {
	const listening = "0A"
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // a kernel may lack IPv6
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); len(fields) > 3 && fields[3] == listening {
				_, hex, _ := strings.Cut(fields[1], ":")
				port, _ := strconv.ParseUint(hex, 16, 16)
				ports = append(ports, int(port))
			}
		}
	}
	slices.Sort(ports)
	return ports
}
