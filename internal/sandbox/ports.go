package sandbox

import (
	"io"
	"net"
	"os"
	"strconv"
	"syscall"
)

// forward takes listeners on the command's loopback, and joins each to the same port on ours.
func (c *control) forward(ports []int) error {
	const descriptorSize, listenersPerPort = 4, 2
	message := make([]byte, syscall.CmsgSpace(descriptorSize*listenersPerPort*len(ports)))
	_, length, _, _, err := c.conn.ReadMsgUnix(make([]byte, 1), message)
	if err != nil || length == 0 {
		return err
	}
	messages, err := syscall.ParseSocketControlMessage(message[:length])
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
		c.listeners = append(c.listeners, listener)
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
