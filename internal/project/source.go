package project

import (
	"crypto/sha256"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/repo"
)

// Source is one file of a project, of any type.
type Source struct {
	Path     string
	Language ir.Language // "" unless it is a subject language

	tree    repo.Tree
	read    sync.Once
	text    *ir.Text
	err     error
	binary  bool
	head    string
	hash    Hash
	parse   sync.Once
	lowered atomic.Pointer[ir.File]
}

// Text returns the decoded content. It is empty for a file that is binary or
// could not be read, which the gate reports for all checks.
func (s *Source) Text() *ir.Text {
	s.read.Do(s.load)
	return s.text
}

// Err returns why the file could not be read.
func (s *Source) Err() error {
	s.read.Do(s.load)
	return s.err
}

// Binary reports whether the file is not text.
func (s *Source) Binary() bool {
	s.read.Do(s.load)
	return s.binary
}

// Head returns the first few bytes, which tell a binary file's type.
func (s *Source) Head() string {
	s.read.Do(s.load)
	return s.head
}

// Hash identifies a file's bytes.
type Hash [sha256.Size]byte

// Hash returns the hash of the file's bytes.
func (s *Source) Hash() Hash {
	s.read.Do(s.load)
	return s.hash
}

// IR returns the lowered file, or nil if it is not in a subject language.
func (s *Source) IR() *ir.File {
	if s.Language == "" {
		return nil
	}
	s.parse.Do(func() { s.lowered.Store(lang.Parse(s.Path, s.Language, s.Text())) })
	return s.lowered.Load()
}

// Parsed reports whether IR would return at once.
func (s *Source) Parsed() bool { return s.lowered.Load() != nil }

// sniffSize is how far git itself looks for a NUL to tell binary from text.
const sniffSize = 8000

const headSize = 8

func (s *Source) load() {
	var raw []byte
	raw, s.err = s.tree.Read(s.Path)
	s.head, s.hash = string(raw[:min(len(raw), headSize)]), sha256.Sum256(raw)
	// A NUL in a comment must not turn source code into a file that nobody reads.
	s.binary = s.Language == "" && strings.Contains(repo.Decode(raw[:min(len(raw), sniffSize)]), "\x00")
	if s.binary {
		raw = nil
	}
	s.text = ir.NewText(repo.Decode(raw))
}
