// Package cache keeps what is costly to work out, outside any repository. An
// entry that is missing, damaged or written by another build is simply a miss.
//
// An [Entry] is one file, read whole or, as a [Pack], one value at a time. Both hold
// what a [Writer] encoded.
package cache

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// Bounds on a topic.
const (
	// maxAge is how long an entry is kept without being written again.
	maxAge       = 14 * 24 * time.Hour
	maxEntries   = 256
	maxTopicSize = 512 << 20
)

// Entry is one cached value.
type Entry struct{ file, build string }

// thisBuild tells the running program from any other, or is "". It is taken at the start,
// because a server outlives an upgrade, and must not then write in the new build's name.
var thisBuild = identifyBuild()

func identifyBuild() string {
	program, _ := os.Executable() // "" cannot be found
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// Open returns the entry for a key, within a topic.
func Open(topic string, key ...string) Entry {
	dir, err := userconfig.CacheDir()
	if err != nil || thisBuild == "" {
		return Entry{}
	}
	name := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	return Entry{filepath.Join(dir, topic, hex.EncodeToString(name[:16])), thisBuild}
}

// Read returns a reader of the stored value, or nil.
func (e Entry) Read() *Reader {
	raw, err := os.ReadFile(e.file)
	end := len(raw) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(raw[:end]) != binary.LittleEndian.Uint32(raw[end:]) {
		return nil
	}
	if reader := NewReader(raw[:end]); reader.String() == e.build {
		return reader
	}
	return nil
}

// Write stores what fill writes. A failure costs only time, and is not reported.
func (e Entry) Write(fill func(*Writer)) {
	e.replace(func(out *bufio.Writer) {
		sum := crc32.NewIEEE()
		w := Writer{spill: io.MultiWriter(out, sum)}
		w.String(e.build)
		fill(&w)
		w.flush()
		_, _ = out.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32())) // Flush reports it
	})
}

// replace writes the entry's file as a whole, or not at all.
func (e Entry) replace(fill func(*bufio.Writer)) {
	if e.file != "" {
		_ = persist.WriteStream(e.file, fill)
		trim(filepath.Dir(e.file), maxTopicSize)
	}
}

// trim removes a topic's old entries, and then the oldest until the rest fit in
// size. The newest always stays. A draft that a crash left behind goes the same way.
func trim(dir string, size int64) {
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for index, info := range infos {
		if size -= info.Size(); index > 0 && (size < 0 || index >= maxEntries || time.Since(info.ModTime()) > maxAge) {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}
