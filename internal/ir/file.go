// Package ir is the one tree that every subject language is lowered to.
//
// A file's nodes lie in one pointer-free array in pre-order, so that a million
// lines cost the garbage collector nothing and a subtree is a range of indexes.
// A built tree is never changed, and is safe to share between goroutines.
//
// Read kind.go first: it is the contract between the front ends, which use a [Builder],
// and all readers. A reader moves through a [File] by [Node] (node.go), asks it about
// common shapes (shape.go), and finds lines in its [Text]. For the cache, image.go stores
// a tree, and region.go notes which parts of one were looked into.
package ir

import "sync"

// Language is a subject language. TypeScript and JSX count as JavaScript.
type Language string

// The subject languages.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Go         Language = "go"
	Java       Language = "java"
)

// Span is a half-open range of bytes in a file's source.
type Span struct{ Start, End uint32 }

// SyntaxError is a place that could not be parsed.
type SyntaxError struct {
	Span
	Message string
	// Limit says that the file may be valid, but is past a limit and was not read.
	Limit bool
}

// File is one lowered source file.
type File struct {
	*Text
	Path     string
	Language Language
	Comments []Span        // in order, markers included
	Errors   []SyntaxError // in order

	nodes []record
	pool  string // node texts that are not a part of the source

	regions []region
	read    lastRead
	derived sync.Map // see Derived
}

// Root returns the file's Module.
func (f *File) Root() Node { return Node{f, 0} }

// Len returns the number of nodes. Their IDs run from 0 to Len()-1.
func (f *File) Len() int { return len(f.nodes) }

// Node returns the node with the given [Node.ID].
func (f *File) Node(id int) Node { return Node{f, int32(id)} }
