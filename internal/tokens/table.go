package tokens

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// table is an open-addressed hash table from a token's bytes to its rank. It is
// one block of bytes, so that a cached copy is used without being decoded:
//
//	slots     the first 8 bytes; rank<<8 | length; the offset of the other bytes
//	tails     the bytes past the first 8 of each long token
//	checksum  CRC-32 of all before it
type table struct{ data []byte }

const (
	tableVersion = "v1"
	slotBits     = 19
	slotSize     = 16
	headSize     = 8
	slotsSize    = slotSize << slotBits
	goldenRatio  = 0x9E3779B97F4A7C15 // spreads a key over the high bits
	noRank       = math.MaxUint32
)

var le = binary.LittleEndian

func (t *table) rank(token string) uint32 {
	_, entry := t.find(token)
	if entry == 0 {
		return noRank
	}
	return entry >> 8
}

// find returns the slot that holds a token or would, and its entry, which is 0 if it is free.
func (t *table) find(token string) (slot []byte, entry uint32) {
	head := headOf(token)
	hash := head + uint64(len(token))
	if len(token) > headSize {
		hash ^= headOf(token[len(token)-headSize:]) * 31
	}
	for index := (hash * goldenRatio) >> (64 - slotBits); ; index = (index + 1) % (1 << slotBits) {
		slot = t.data[index*slotSize:][:slotSize]
		entry = le.Uint32(slot[8:])
		if entry == 0 || le.Uint64(slot) == head && int(entry&0xFF) == len(token) &&
			(len(token) <= headSize || string(t.data[le.Uint32(slot[12:]):][:len(token)-headSize]) == token[headSize:]) {
			return slot, entry
		}
	}
}

// headOf packs up to 8 bytes, with overlapping loads in place of a loop.
func headOf(token string) uint64 {
	switch size := len(token); {
	case size >= headSize:
		return le.Uint64([]byte(token[:headSize]))
	case size >= 4:
		return uint64(le.Uint32([]byte(token[:4]))) | uint64(le.Uint32([]byte(token[size-4:][:4])))<<(8*(size-4))
	default:
		return uint64(token[0]) | uint64(token[size/2])<<(8*(size/2)) | uint64(token[size-1])<<(8*(size-1))
	}
}

// loadTable maps the cached table, or builds and caches it. The cache only saves
// time, so failing to use it is no error.
func loadTable(name string) table {
	folder, err := userconfig.CacheDir()
	if err != nil {
		return buildTable(name)
	}
	file := filepath.Join(folder, "tokens", name+"."+tableVersion)
	if cached, intact := mapTable(file); intact {
		return cached
	}
	built := buildTable(name)
	_ = persist.WriteFile(file, built.data)
	return built
}

// buildTable reads lines of a base64 token and its rank, which are in rank order.
func buildTable(name string) table {
	vocabulary, err := assets.Assets.ReadFile(name + ".tiktoken")
	if err != nil {
		panic(err) // the file is embedded
	}
	t := table{make([]byte, slotsSize, slotsSize+len(vocabulary)/4)}
	var token []byte
	rank := uint32(0)
	for line := range bytes.Lines(vocabulary) {
		if token, err = base64.StdEncoding.AppendDecode(token[:0], line[:bytes.IndexByte(line, ' ')]); err != nil {
			panic(err)
		}
		text := string(token)
		slot, _ := t.find(text)
		le.PutUint64(slot, headOf(text))
		le.PutUint32(slot[8:], rank<<8|uint32(len(token)))
		le.PutUint32(slot[12:], uint32(len(t.data)))
		t.data = append(t.data, token[min(len(token), headSize):]...)
		rank++
	}
	t.data = le.AppendUint32(t.data, crc32.ChecksumIEEE(t.data))
	return t
}

func mapTable(path string) (t table, intact bool) {
	file, err := os.Open(path)
	if err != nil {
		return t, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() <= slotsSize {
		return t, false
	}
	data, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		return t, false
	}
	if end := len(data) - crc32.Size; crc32.ChecksumIEEE(data[:end]) != le.Uint32(data[end:]) {
		_ = syscall.Munmap(data)
		return t, false
	}
	return table{data}, true
}
