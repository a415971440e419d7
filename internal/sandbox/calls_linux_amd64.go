package sandbox

import "golang.org/x/sys/unix"

// olderOperands are the calls that newer architectures never got.
func olderOperands() []operand {
	return []operand{
		{unix.SYS_OPEN, opens, none, 0, true, 1},
		{unix.SYS_CREAT, replaces, none, 0, true, none},
		{unix.SYS_MKDIR, creates, none, 0, false, none},
		{unix.SYS_MKNOD, creates, none, 0, false, none},
		{unix.SYS_SYMLINK, creates, none, 1, false, none},
		{unix.SYS_LINK, creates, none, 1, false, none},
		{unix.SYS_UNLINK, alters, none, 0, false, none},
		{unix.SYS_RMDIR, alters, none, 0, false, none},
		{unix.SYS_RENAME, alters, none, 0, false, none},
		{unix.SYS_RENAME, replaces, none, 1, false, none},
		{unix.SYS_CHMOD, alters, none, 0, true, none},
		{unix.SYS_CHOWN, alters, none, 0, true, none},
		{unix.SYS_LCHOWN, alters, none, 0, false, none},
	}
}
