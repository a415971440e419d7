package project

import (
	"crypto/sha256"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/repo"
)

// Source is one file of a project, of any type.
type Source struct {
	Path     string
	Language ir.Language // "" unless it is a subject language

	tree   repo.Tree
	memory *Memory
	packs  []*cache.Pack

	identified sync.Once
	summary
	err      error
	stamp    string
	recalled bool // the summary is from memory
	notes    notes
	seen     atomic.Bool
	dirty    atomic.Bool // memory holds less than is now known

	read     sync.Once
	text     *ir.Text
	drifted  bool // the text is newer than the summary
	unpacked bool // the tree is from a pack
	parse    sync.Once
	lowered  atomic.Pointer[ir.File]
}

// summary is what is known of a file's bytes without its text.
type summary struct {
	hash   Hash
	head   string
	binary bool
}

// Text returns the decoded content. It is empty for a file that is binary or
// could not be read, which the gate reports for all checks.
func (s *Source) Text() *ir.Text {
	s.identified.Do(s.identify)
	s.read.Do(s.load)
	return s.text
}

// Err returns why the file could not be read.
func (s *Source) Err() error {
	s.identified.Do(s.identify)
	return s.err
}

// Binary reports whether the file is not text.
func (s *Source) Binary() bool {
	s.identified.Do(s.identify)
	return s.binary
}

// Head returns the first few bytes, which tell a binary file's type.
func (s *Source) Head() string {
	s.identified.Do(s.identify)
	return s.head
}

// Hash identifies a file's bytes.
type Hash [sha256.Size]byte

// Hash returns the hash of the file's bytes.
func (s *Source) Hash() Hash {
	s.identified.Do(s.identify)
	return s.hash
}

// IR returns the lowered file, or nil if it is not in a subject language.
func (s *Source) IR() *ir.File {
	if s.Language == "" {
		return nil
	}
	s.parse.Do(func() { s.lowered.Store(s.lower()) })
	return s.lowered.Load()
}

// Seen reports whether anything was asked of the file's content.
func (s *Source) Seen() bool { return s.seen.Load() }

// Parsed reports whether IR would return at once.
func (s *Source) Parsed() bool { return s.lowered.Load() != nil }

// sniffSize is how far git itself looks for a NUL to tell binary from text.
const sniffSize = 8000

const headSize = 8

func (s *Source) load() {
	raw, err := s.tree.Read(s.Path)
	now := summary{hash: sha256.Sum256(raw), head: string(raw[:min(len(raw), headSize)])}
	// A NUL in a comment must not turn source code into a file that nobody reads.
	if now.binary = s.Language == "" && strings.Contains(repo.Decode(raw[:min(len(raw), sniffSize)]), "\x00"); now.binary {
		raw = nil
	}
	s.text = ir.NewText(repo.Decode(raw))
	if !s.recalled {
		s.summary, s.err = now, err
	} else if now != s.summary {
		s.drifted = true
		s.memory.drifted.Store(true)
	}
}

func (s *Source) lower() *ir.File {
	text := s.Text()
	for _, pack := range s.packs {
		if image := pack.Get(s.treeKey()); image != nil && s.err == nil && !s.drifted {
			s.unpacked = true
			return ir.FromImage(image, s.Path, s.Language, text)
		}
	}
	return lang.Parse(s.Path, s.Language, text)
}
