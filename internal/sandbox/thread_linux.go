package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// thread is the id of one of the command's threads.
type thread int

func (t thread) folder() string { return "/proc/" + strconv.Itoa(int(t)) }

// read returns as much of a range of the thread's memory as there is.
func (t thread) read(address uint64, size int) []byte {
	buffer := make([]byte, size)
	local := unix.Iovec{Base: &buffer[0]}
	local.SetLen(size)
	// A range is read whole or not at all, and the next page may not be mapped.
	page := uint64(os.Getpagesize())
	first := min(size, int(page-address%page))
	length, _ := unix.ProcessVMReadv(int(t), []unix.Iovec{local},
		[]unix.RemoteIovec{{Base: uintptr(address), Len: first}, {Base: uintptr(address) + uintptr(first), Len: size - first}}, 0)
	return buffer[:max(length, 0)]
}

// readlink reads a link as the thread would.
func (t thread) readlink(path string) (string, error) {
	if path == "/proc/self" || path == "/proc/thread-self" {
		return t.folder(), nil
	}
	return os.Readlink(path)
}

// words returns the command line of the thread's process. npm and others rewrite theirs as one word.
func (t thread) words() []string {
	line, _ := os.ReadFile(t.folder() + "/cmdline") // it may have been killed
	words := strings.Split(strings.TrimRight(string(line), "\x00"), "\x00")
	if len(words) == 1 && !filepath.IsAbs(words[0]) {
		return strings.Fields(words[0])
	}
	return words
}

// descendsFrom reports whether the command line of the thread's process, or of one above it, is of a sort.
func (t thread) descendsFrom(sort func(words []string) bool) bool {
	for ; t > 1; t = t.parent() {
		if sort(t.words()) {
			return true
		}
	}
	return false
}

// parent returns the process that started the thread's, or 0.
func (t thread) parent() (parent thread) {
	status, _ := os.ReadFile(t.folder() + "/status") // it may have been killed
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent)
	return parent
}
