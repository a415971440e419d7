package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The mounts refuse a write outside the workspace, and a program can keep quiet
// about that. So the kernel also shows each write to the supervisor before it is
// tried. Watching only informs: whatever escapes it, the mounts still refuse.

// notification is struct seccomp_notif.
type notification struct {
	id             uint64
	thread, _      uint32
	call, _        uint32
	_              uint64
	argumentValues [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id, _    uint64
	_, flags uint32
}

// watching is the supervisor's part of a plan.
type watching struct {
	shared map[string]*sharedFolder // by path
	judge  *writeJudge
}

// prepareWatch must be called while the supervisor has its capabilities, with which it reads
// other processes' memory. The function that it returns starts watching the calling thread's children.
func (p *plan) prepareWatch() (begin func()) {
	if p.ToolPlaces == nil {
		return func() {}
	}
	p.judge = &writeJudge{plan: p, made: map[string]bool{}}
	listeners := make(chan uintptr)
	onPrivilegedThread(func() { watch(<-listeners, p.judge) })
	return func() {
		if listener, err := installFilter(); err != nil {
			p.judge.found.Unwatched = err.Error()
		} else {
			listeners <- listener
		}
	}
}

// onPrivilegedThread gives work a thread from before capabilities are dropped.
func onPrivilegedThread(work func()) {
	pinned := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		close(pinned)
		work()
	}()
	<-pinned
}

func installFilter() (listener uintptr, err error) {
	filter := callFilter()
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	// From Linux 5.19, a signal does not interrupt a call that is being looked at.
	for _, patience := range []uintptr{unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0} {
		listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
			unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW|patience, uintptr(unsafe.Pointer(program)))
		if errno == 0 {
			// From Linux 6.6, both sides then stay on one processor.
			_ = unix.IoctlSetInt(int(listener), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
			return listener, nil
		}
		err = errno
	}
	return 0, fmt.Errorf("seccomp refuses a listener: %w", err)
}

func watch(listener uintptr, judge *writeJudge) {
	all := operands()
	for {
		var n notification
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno != 0 {
			continue // a signal reached us or the caller
		}
		for _, o := range all {
			if o.call != n.call {
				continue
			}
			if w, ok := n.write(o); ok {
				judge.consider(w)
			}
		}
		goOn := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&goOn))) // the caller may be gone
	}
}

// write returns what a call is about to do to one of its operands, if anything.
func (n *notification) write(o operand) (write, bool) {
	by := thread(n.thread)
	var flags uint64
	if o.flags != none {
		flags = n.argumentValues[o.flags]
	}
	if o.effect == opensHow {
		flags = binary.NativeEndian.Uint64(append(by.read(flags, 8), make([]byte, 8)...))
	}
	does, follows, writes := o.given(flags)
	path, err := n.path(o)
	if !writes || err != nil {
		return write{}, false
	}
	if follows {
		path = followLinks(path, by.readlink)
	} else {
		dir, name := filepath.Split(strings.TrimRight(path, "/"))
		path = filepath.Join(followLinks(dir, by.readlink), name)
	}
	// An open file that has no name is shown with this suffix.
	return write{path: path, effect: does, appends: o.opens() && flags&(unix.O_APPEND|unix.O_TRUNC) == unix.O_APPEND, by: by}, !strings.HasSuffix(path, " (deleted)")
}

// path returns an operand as an absolute path, with its links and dots still in it.
func (n *notification) path(o operand) (string, error) {
	by, name := thread(n.thread), []byte(nil)
	if o.path != none && n.argumentValues[o.path] != 0 {
		var whole bool
		if name, _, whole = bytes.Cut(by.read(n.argumentValues[o.path], unix.PathMax), []byte{0}); !whole {
			return "", errors.New("the call has no path")
		}
	}
	switch {
	case bytes.HasPrefix(name, []byte("/")):
		return string(name), nil
	case o.dir != none && int32(n.argumentValues[o.dir]) != unix.AT_FDCWD:
		return fmt.Sprintf("%s/fd/%d/%s", by.folder(), int32(n.argumentValues[o.dir]), name), nil
	case len(name) == 0:
		return "", errors.New("the path is empty")
	}
	return by.folder() + "/cwd/" + string(name), nil
}
