package cache

import (
	"encoding/binary"
	"unsafe"
)

// Writer encodes numbers and strings for a [Reader]. The pair is several times
// faster than gob, because reading a string copies nothing.
type Writer struct{ data []byte }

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
