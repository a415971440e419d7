package repo

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ReadInside reads a file in a folder that untrusted code can write. It follows no
// link out of the folder, never waits on a pipe, and refuses more than limit bytes.
func ReadInside(root *os.Root, file string, limit int64) ([]byte, error) {
	opened, err := root.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: file, Err: ErrNotRegular}
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is over %d MB", file, limit>>20)
	}
	return io.ReadAll(io.LimitReader(opened, limit))
}
