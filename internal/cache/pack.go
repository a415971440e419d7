package cache

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"os"
	"slices"
	"sort"
)

// Key names a value in a [Pack].
type Key [16]byte

// Pack is an entry of many values, each of which is read alone. Its file holds the
// values, a table of them in order of key, and the table's size. Each value has a
// checksum that covers its key and the build, so nothing else needs one.
type Pack struct {
	entry Entry
	file  *os.File
	table []byte
}

// A row of the table is a key, an offset, a size and a checksum.
const (
	offsetAt = len(Key{})
	sizeAt   = offsetAt + 8
	sumAt    = sizeAt + 4
	rowSize  = sumAt + 4
)

// Pack opens the entry as a pack, which is empty if it cannot be read. Close it when done.
func (e Entry) Pack() *Pack {
	p := &Pack{entry: e}
	var err error
	if p.file, err = os.Open(e.file); err != nil {
		return p
	}
	if info, err := p.file.Stat(); err == nil {
		if count := p.read(info.Size()-4, 4); count != nil {
			size := int64(binary.LittleEndian.Uint32(count)) * int64(rowSize)
			p.table = p.read(info.Size()-4-size, size)
		}
	}
	return p
}

// Close releases the pack's file.
func (p *Pack) Close() { _ = p.file.Close() } // only read, and nil if missing

// maxValue keeps a damaged size from claiming much memory.
const maxValue = 256 << 20

func (p *Pack) read(offset, size int64) []byte {
	if offset < 0 || size > maxValue {
		return nil
	}
	data := make([]byte, size)
	if _, err := p.file.ReadAt(data, offset); err != nil {
		return nil
	}
	return data
}

// Get returns a value, or nil.
func (p *Pack) Get(key Key) []byte {
	index, found := sort.Find(len(p.table)/rowSize, func(i int) int { return bytes.Compare(key[:], p.table[i*rowSize:][:offsetAt]) })
	if !found {
		return nil
	}
	row := p.table[index*rowSize:]
	value := p.read(int64(binary.LittleEndian.Uint64(row[offsetAt:])), int64(binary.LittleEndian.Uint32(row[sizeAt:])))
	if p.checksum(key, value) != binary.LittleEndian.Uint32(row[sumAt:]) {
		return nil
	}
	return value
}

func (p *Pack) checksum(key Key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(append(key[:], p.entry.build...)), crc32.IEEETable, value)
}

// Replace stores the values that all yields, in place of the present ones, which
// Get still gives. A failure costs only time, and is not reported.
func (p *Pack) Replace(all iter.Seq2[Key, []byte]) {
	p.entry.replace(func(out *bufio.Writer) {
		var rows [][]byte
		var offset uint64
		for key, value := range all {
			row := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(key[:], offset), uint32(len(value)))
			rows, offset = append(rows, binary.LittleEndian.AppendUint32(row, p.checksum(key, value))), offset+uint64(len(value))
			_, _ = out.Write(value) // Flush reports it
		}
		slices.SortFunc(rows, bytes.Compare)
		_, _ = out.Write(binary.LittleEndian.AppendUint32(slices.Concat(rows...), uint32(len(rows))))
	})
}
