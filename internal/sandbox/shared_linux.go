package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const refreshEvery = 200 * time.Millisecond

// sharedFolder is a folder under an overlay that other programs go on using, such as /tmp.
type sharedFolder struct {
	path string
	real *os.Root
}

// openSharedFolder opens the real folder, before mounts hide it.
func openSharedFolder(m mount) (*sharedFolder, error) {
	root, err := os.OpenRoot(m.Path)
	return &sharedFolder{m.Path, root}, err
}

// isScratch reports whether nobody's work lies at a path under the overlay: there
// is nothing, or a log, a lock or a count, as an earlier start of the agent leaves.
func (f *sharedFolder) isScratch(path string) bool {
	const longestCount = 20
	path = "." + strings.TrimPrefix(path, f.path)
	info, err := f.real.Lstat(path)
	switch {
	case err != nil:
		return errors.Is(err, fs.ErrNotExist)
	case !info.Mode().IsRegular():
		return false
	case filepath.Ext(path) == ".log":
		return true
	case info.Size() > longestCount:
		return false
	}
	text, err := f.real.ReadFile(path)
	return err == nil && strings.Trim(string(text), "0123456789 \r\n") == ""
}

// keepFresh is for the overlay that was made in dir. An overlay remembers that a file is missing,
// and so would never show one that appears below it. Reconfiguring it, with no change, makes it forget.
func keepFresh(dir string) error {
	overlay, err := unix.Fspick(unix.AT_FDCWD, dir+"/merged", unix.FSPICK_CLOEXEC)
	if err != nil {
		return err
	}
	onPrivilegedThread(func() {
		for range time.Tick(refreshEvery) {
			_ = unix.FsconfigReconfigure(overlay) // the view then only stays as it was
		}
	})
	return nil
}
