package persist

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ErrLocked is a file that someone else has locked.
var ErrLocked = errors.New("another process holds the lock")

// Lock makes a file if need be, and holds it until it is closed or the process ends.
// It waits for another holder for at most patience, or until ctx ends.
func Lock(ctx context.Context, file string, patience time.Duration) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(file, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		switch err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
		case err == nil:
			return lock, nil
		case !errors.Is(err, syscall.EWOULDBLOCK):
			return nil, errors.Join(fmt.Errorf("locking %s: %w", file, err), lock.Close())
		case !time.Now().Before(deadline) || ctx.Err() != nil:
			return nil, errors.Join(ErrLocked, lock.Close())
		}
	}
}

// Locked reports whether a live process holds a [Lock]. It makes no file, and two that ask do not see each other.
func Locked(file string) bool {
	lock, err := os.Open(file)
	if err != nil {
		return false
	}
	defer lock.Close()
	return syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
