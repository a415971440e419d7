package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const refreshEvery = 200 * time.Millisecond

// veil is an overlay on a folder that other programs go on using, such as /tmp.
type veil struct {
	target string
	real   *os.Root
}

// newVeil takes in hand the folder under an overlay, before mounts hide it.
func newVeil(m mount) (*veil, error) {
	root, err := os.OpenRoot(m.Source)
	return &veil{m.Target, root}, err
}

// has reports whether a path exists under the overlay.
func (v *veil) has(path string) bool {
	_, err := v.real.Lstat("." + strings.TrimPrefix(path, v.target))
	return !errors.Is(err, fs.ErrNotExist)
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
