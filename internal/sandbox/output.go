package sandbox

import (
	"bytes"
	"context"
	"io"
	"sync"
)

// meter holds a command's streams to one limit.
type meter struct {
	mutex sync.Mutex
	left  int64
	stop  context.CancelCauseFunc
}

type metered struct {
	*meter
	to io.Writer
}

func (m *meter) counting(to io.Writer, otherwise *bytes.Buffer) io.Writer {
	if to == nil {
		to = otherwise
	}
	return metered{m, to}
}

func (m metered) Write(data []byte) (int, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	allowed := min(int64(len(data)), m.left)
	m.left -= allowed
	if allowed < int64(len(data)) {
		m.stop(exceeded(OutputLimit))
	}
	_, err := m.to.Write(data[:allowed])
	return len(data), err
}
