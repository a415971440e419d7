// Package cache keeps what is costly to work out, outside any repository. An
// entry that is missing, damaged or written by another build is simply a miss.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// maxAge is how long an entry is kept without being written again.
const maxAge = 14 * 24 * time.Hour

// Entry is one cached value.
type Entry struct{ file, build string }

// Open returns the entry for a key, within a topic.
func Open(topic string, key ...string) Entry {
	dir, err := userconfig.CacheDir()
	program, programErr := os.Executable()
	if err != nil || programErr != nil {
		return Entry{}
	}
	info, err := os.Stat(program)
	if err != nil {
		return Entry{}
	}
	name := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	return Entry{filepath.Join(dir, topic, hex.EncodeToString(name[:16])), fmt.Sprint(info.Size(), info.ModTime().UnixNano())}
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
	if e.file == "" {
		return
	}
	var writer Writer
	writer.String(e.build)
	fill(&writer)
	_ = userconfig.WritePrivate(e.file, binary.LittleEndian.AppendUint32(writer.Bytes(), crc32.ChecksumIEEE(writer.Bytes())))
	removeOld(filepath.Dir(e.file))
}

func removeOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
