package cache

import (
	"encoding/binary"
	"io"
	"unsafe"
)

// Writer encodes numbers and strings for a [Reader]. The pair is several times
// faster than gob, because reading a string copies nothing.
type Writer struct {
	data []byte
	// spill, if set, takes the data as it grows.
	spill io.Writer
}

// Bytes returns what has been written.
func (w *Writer) Bytes() []byte { return w.data }

// Int writes a number.
func (w *Writer) Int(n int) { w.data = binary.AppendVarint(w.data, int64(n)) }

// Bool writes a truth value.
func (w *Writer) Bool(truth bool) {
	if truth {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// String writes a string.
func (w *Writer) String(text string) {
	w.Int(len(text))
	w.data = append(w.data, text...)
}

// Raw writes bytes as a string.
func (w *Writer) Raw(raw []byte) {
	w.Int(len(raw))
	if w.data = append(w.data, raw...); w.spill != nil && len(w.data) > 64<<10 {
		w.flush()
	}
}

func (w *Writer) flush() {
	_, _ = w.spill.Write(w.data) // its owner learns of a failure
	w.Reset()
}

// Reset forgets what has been written.
func (w *Writer) Reset() { w.data = w.data[:0] }

// WriteList writes items, each with write.
func WriteList[T any](w *Writer, items []T, write func(*Writer, T)) {
	w.Int(len(items))
	for _, item := range items {
		write(w, item)
	}
}

// Reader decodes what a [Writer] of this same build wrote.
type Reader struct{ data []byte }

// NewReader reads data, which must never change afterwards.
func NewReader(data []byte) *Reader { return &Reader{data} }

// ReaderOf reads text, without a copy.
func ReaderOf(text string) *Reader { return &Reader{unsafe.Slice(unsafe.StringData(text), len(text))} }

// More reports whether anything is left to read.
func (r *Reader) More() bool { return len(r.data) > 0 }

// Int reads a number.
func (r *Reader) Int() int {
	n, size := binary.Varint(r.data)
	r.data = r.data[size:]
	return int(n)
}

// Bool reads a truth value.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Raw reads a string as bytes, which the caller must not change.
func (r *Reader) Raw() []byte {
	size := r.Int()
	raw := r.data[:size:size]
	r.data = r.data[size:]
	return raw
}

// String reads a string.
func (r *Reader) String() string {
	raw := r.Raw()
	return unsafe.String(unsafe.SliceData(raw), len(raw))
}

// ReadList reads items, each with read. No items give nil.
func ReadList[T any](r *Reader, read func(*Reader) T) []T {
	count := r.Int()
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for index := range items {
		items[index] = read(r)
	}
	return items
}
