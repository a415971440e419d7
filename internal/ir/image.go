package ir

import (
	"unsafe"
)

// Image is a file's tree without its source, in a form that only the same build
// of the program can read back.
type Image struct {
	Nodes, Comments []byte
	Pool            string
}

// Image returns the tree of a file that has no Errors. It shares the file's memory.
func (f *File) Image() Image { return Image{bytesOf(f.nodes), bytesOf(f.Comments), f.pool} }

// File returns the file that the image was taken of, given that file's text.
func (i Image) File(path string, language Language, text *Text) *File {
	return &File{Text: text, Path: path, Language: language, Comments: fromBytes[Span](i.Comments), nodes: fromBytes[record](i.Nodes), pool: i.Pool}
}

// flat types hold no pointers, so their memory is all that there is to them.
type flat interface{ record | Span }

func bytesOf[T flat](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(*new(T))))
}

func fromBytes[T flat](raw []byte) []T {
	items := make([]T, len(raw)/int(unsafe.Sizeof(*new(T))))
	copy(bytesOf(items), raw)
	return items
}
