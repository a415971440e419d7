package repo

import (
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

// Stamper is a [Tree] that can tell that a file is unchanged without reading it.
type Stamper interface {
	// Stamp returns a string that will differ once the file's bytes do, or "" if
	// there is none. Take it before reading the file.
	Stamp(path string) string
}

// Stamp implements [Stamper]. It includes the inode's change time, which no edit
// can set back. A file that was changed within the present tick of the file
// system's clock has none, since another change could leave its times as they are.
func (c *Checkout) Stamp(file string) string {
	full, err := c.locate(file)
	var info unix.Stat_t
	now := time.Now()
	if err != nil || unix.Lstat(full, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG || !settled(info.Ctim, now) || !settled(info.Mtim, now) {
		return ""
	}
	stamp := make([]byte, 0, 32)
	for _, field := range []int64{info.Ctim.Nano(), info.Mtim.Nano(), int64(info.Ino), info.Size} {
		stamp = binary.LittleEndian.AppendUint64(stamp, uint64(field))
	}
	return string(stamp)
}

// The longest ticks of file systems that keep fractions of a second, and of those that do not, with room to spare.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 3 * time.Second
)

func settled(at unix.Timespec, now time.Time) bool {
	age := now.Sub(time.Unix(at.Unix()))
	return age > coarseTick || (at.Nsec != 0 && age > fineTick)
}

// Stamp implements [Stamper].
func (o *overlay) Stamp(file string) string {
	if below, ok := o.below.(Stamper); ok && !o.listing.Has(file) {
		return below.Stamp(file)
	}
	return ""
}

// Stamp implements [Stamper].
func (c *Commit) Stamp(file string) string {
	return c.entries[file].mode + c.entries[file].object
}
