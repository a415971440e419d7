// Package repo is the door to a project's files and to git. Reading a
// repository through it runs nothing that the repository configures.
package repo

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size of the largest file that a [Tree] reads.
const MaxFileSize = 16 << 20

// Errors of [Tree.Read] for files that exist.
var (
	ErrTooLarge   = fmt.Errorf("larger than the limit of %d MiB", MaxFileSize>>20)
	ErrLink       = errors.New("a symbolic link or a submodule, which is not followed")
	ErrNotRegular = errors.New("not a regular file")
	ErrSparse     = errors.New("outside the sparse checkout; bring it in with git sparse-checkout add")
)

// Tree is one version of a project's files. Paths are relative to its root,
// with forward slashes, and the root itself is ".". It is safe for concurrent use.
type Tree interface {
	// List returns every file, sorted. It is slow on a large project: code that
	// may run in a hook asks through Has and Dir.
	List() ([]string, error)
	// Has reports whether a file exists.
	Has(path string) bool
	// Dir returns the sorted paths of the files and folders directly in a folder.
	Dir(folder string) (files, folders []string)
	// Read returns a file's bytes, which the caller must not change.
	Read(path string) ([]byte, error)
}

// Decode turns a file's bytes into text. It honours and drops a byte-order mark,
// and replaces what is not UTF-8 with U+FFFD. The text may share raw, which must not change.
func Decode(raw []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), unsafe.String(unsafe.SliceData(raw), len(raw))) // it replaces, and never fails
	return text
}
