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

// order asks the relay for a report, after it has sent Request to Port if there is one.
type order struct {
	Port    int
	Request []byte
	// Seed has the databases seeded before the request, and read after it.
	Seed *seed
}

type relayReport struct {
	Response []byte
	// Down says that nothing listens on the order's port.
	Down bool
	Rows string
	// Ports are those on which the application listens.
	Ports []int
	// Listener is the relay's own port, and Calls counts the connections to it.
	Listener int
	Calls    int64
}

const (
	responseLimit   = 15 * time.Second
	largestResponse = 4 << 20
)

func relay(in io.Reader, out io.Writer) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return
	}
	var calls atomic.Int64
	go answerCalls(listener, &calls)
	own := listener.Addr().(*net.TCPAddr).Port
	for orders, reports := json.NewDecoder(in), json.NewEncoder(out); ; {
		var o order
		if orders.Decode(&o) != nil {
			return
		}
		report := relayReport{Listener: own}
		if o.Request == nil {
			report.Ports = slices.DeleteFunc(listeningPorts(), func(port int) bool { return port == own })
		} else {
			o.Seed.apply()
			report.Response, report.Down = exchange(o.Port, o.Request)
			report.Rows = o.Seed.rows()
		}
		if report.Calls = calls.Load(); reports.Encode(report) != nil {
			return
		}
	}
}

func answerCalls(listener net.Listener, calls *atomic.Int64) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		calls.Add(1)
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
