package sandbox

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const (
	refreshEvery = 200 * time.Millisecond
	mostDropped  = 5
)

// veil is an overlay on a folder that other programs go on using, such as /tmp.
type veil struct {
	target       string
	real, writes *os.Root
}

// newVeil takes in hand the overlay that was made in dir, before further mounts hide it.
func newVeil(m mount, dir string) (*veil, error) {
	overlay, err := unix.Fspick(unix.AT_FDCWD, dir+"/merged", unix.FSPICK_CLOEXEC)
	if err != nil {
		return nil, err
	}
	// An overlay remembers that a file is missing, and so would never show one that
	// appears below it. Reconfiguring it, with no change, makes it forget.
	// That takes a capability, so it keeps a thread from before they are dropped.
	pinned := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		close(pinned)
		for range time.Tick(refreshEvery) {
			_ = unix.FsconfigReconfigure(overlay) // the view then only stays as it was
		}
	}()
	<-pinned
	v := &veil{target: m.Target}
	if v.real, err = os.OpenRoot(m.Source); err != nil {
		return nil, err
	}
	v.writes, err = os.OpenRoot(dir + "/upper")
	return v, err
}

// dropped returns the first few files that were written in folders which really exist.
func (v *veil) dropped() []string {
	if v == nil {
		return nil
	}
	var files []string
	_ = fs.WalkDir(v.writes.FS(), ".", func(name string, entry fs.DirEntry, err error) error { // the list is only for a note
		switch {
		case err != nil || len(files) == mostDropped:
			return fs.SkipAll
		case !entry.IsDir():
			files = append(files, filepath.Join(v.target, name))
		case path.Base(name) == "__pycache__" || !v.has(name):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

func (v *veil) has(name string) bool {
	_, err := v.real.Lstat(name)
	return err == nil
}
