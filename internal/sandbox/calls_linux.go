package sandbox

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// effect is what a system call does to a path.
type effect int

const (
	opens    effect = iota // as its flags say
	opensHow               // as the flags that it points to say
	creates                // fails if the path exists
	replaces               // creates the path, or changes it
	alters                 // changes or removes the path, which must exist
	touches                // sets the times of the path, which must exist
)

// none marks an argument that a call does not have.
const none = -1

// operand is one path that a system call writes. The numbers are those of its arguments.
type operand struct {
	call      uint32
	effect    effect
	dir, path int // without a path, dir is the file itself
	follows   bool
	flags     int
}

// operands lists every system call by which a file is made, changed or removed.
func operands() []operand {
	return append([]operand{
		{unix.SYS_OPENAT, opens, 0, 1, true, 2},
		{unix.SYS_OPENAT2, opensHow, 0, 1, true, 2},
		{unix.SYS_MKDIRAT, creates, 0, 1, false, none},
		{unix.SYS_MKNODAT, creates, 0, 1, false, none},
		{unix.SYS_SYMLINKAT, creates, 1, 2, false, none},
		{unix.SYS_LINKAT, creates, 2, 3, false, none},
		{unix.SYS_UNLINKAT, alters, 0, 1, false, none},
		{unix.SYS_RENAMEAT, alters, 0, 1, false, none},
		{unix.SYS_RENAMEAT, replaces, 2, 3, false, none},
		{unix.SYS_RENAMEAT2, alters, 0, 1, false, none},
		{unix.SYS_RENAMEAT2, replaces, 2, 3, false, none},
		{unix.SYS_TRUNCATE, alters, none, 0, true, none},
		{unix.SYS_FCHMOD, alters, 0, none, true, none},
		{unix.SYS_FCHMODAT, alters, 0, 1, true, none},
		{unix.SYS_FCHMODAT2, alters, 0, 1, true, 3},
		{unix.SYS_FCHOWN, alters, 0, none, true, none},
		{unix.SYS_FCHOWNAT, alters, 0, 1, true, 4},
		{unix.SYS_UTIMENSAT, touches, 0, 1, true, 3},
		{unix.SYS_SETXATTR, alters, none, 0, true, none},
		{unix.SYS_REMOVEXATTR, alters, none, 0, true, none},
	}, olderOperands()...)
}

// writingFlags are those with which opening a file is more than reading it.
const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

func (o operand) opens() bool { return o.effect == opens || o.effect == opensHow }

// given returns the effect of a call with these flags, if it has one, and whether it follows a final link.
func (o operand) given(flags uint64) (does effect, follows, writes bool) {
	if !o.opens() {
		return o.effect, o.follows && flags&unix.AT_SYMLINK_NOFOLLOW == 0, true
	}
	follows = flags&unix.O_NOFOLLOW == 0
	switch {
	case flags&writingFlags == 0, flags&unix.O_TMPFILE == unix.O_TMPFILE: // such a file has no name until it is linked
		return 0, false, false
	case flags&unix.O_CREAT == 0:
		return alters, follows, true
	case flags&unix.O_EXCL != 0:
		return creates, false, true
	}
	return replaces, follows, true
}

// callFilter returns a seccomp program that reports the calls of operands, and lets reading pass unseen.
func callFilter() []unix.SockFilter {
	const number, architecture, arguments = 0, 4, 16 // in struct seccomp_data
	load := func(offset int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(offset)}
	}
	test := func(how uint16, value uint32, skipIfSo, skipIfNot uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | how | unix.BPF_K, K: value, Jt: skipIfSo, Jf: skipIfNot}
	}
	answer := func(action uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
	}
	allow, tell := answer(unix.SECCOMP_RET_ALLOW), answer(unix.SECCOMP_RET_USER_NOTIF)

	native := uint32(unix.AUDIT_ARCH_X86_64)
	if runtime.GOARCH == "arm64" {
		native = unix.AUDIT_ARCH_AARCH64
	}
	program := []unix.SockFilter{
		load(architecture), test(unix.BPF_JEQ, native, 1, 0), allow, load(number),
		// A ring would write without any of these calls. Programs do without it, as on older kernels.
		test(unix.BPF_JEQ, unix.SYS_IO_URING_SETUP, 0, 1), answer(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	for _, o := range operands() {
		if o.effect == opens {
			program = append(program, test(unix.BPF_JEQ, o.call, 0, 4), load(arguments+8*o.flags), test(unix.BPF_JSET, writingFlags, 0, 1), tell, allow)
		} else {
			program = append(program, test(unix.BPF_JEQ, o.call, 0, 1), tell)
		}
	}
	return append(program, allow)
}
