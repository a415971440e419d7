package compress

import (
	"slices"

	"github.com/lingflow/lingflow/internal/tokens"
)

// Message is one message of a conversation, whatever format it came in.
type Message struct {
	Role  Role
	Parts []Part
	// Origin is, in a result, the index of the message that this one was cut from,
	// or [Added].
	Origin int
}

// Added is the Origin of a message or part that only marks a cut.
const Added = -1

// Role says whose message it is.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
	// Note is a section of a Markdown file. It has no age.
	Note Role = "note"
)

// Part is a block of a message.
type Part struct {
	Kind Kind
	// Text is a Call's arguments as JSON, and otherwise plain text.
	Text string
	// ID pairs a Call with its Output.
	ID     string
	Name   string // a Call's tool
	Failed bool   // an Output that the tool marked as an error
	// Media is the estimated tokens of images and files. In a result it is 0 if they were cut.
	Media int
	// Origin is, in a result, the index of the part that this one was cut from, or [Added].
	Origin int
}

// Kind says what a part is.
type Kind uint8

// The kinds of part.
const (
	Text Kind = iota
	Call
	Output
	// Thinking is signed together with all that precedes it, so no cut can keep it valid.
	Thinking
	// Opaque is a block that we do not know. It is kept whole while its turn is kept.
	Opaque
)

// messageOverhead is what a chat format adds to each message, in tokens.
const messageOverhead = 4

// Tokens returns what a message costs in an encoding.
func (m Message) Tokens(encoding *tokens.Encoding) int { return m.cost(encoding.Count) }

func (m Message) cost(count func(text string) int) int {
	total := m.overhead()
	for _, part := range m.Parts {
		total += count(part.Name) + count(part.Text) + part.Media
	}
	return total
}

func (m Message) overhead() int {
	if m.Role == Note {
		return 0
	}
	return messageOverhead
}

// Tokens returns what messages cost in o200k_base.
func Tokens(messages []Message) int {
	count := 0
	for _, message := range messages {
		count += message.Tokens(tokens.O200k)
	}
	return count
}

func (m Message) has(kind Kind) bool {
	return slices.ContainsFunc(m.Parts, func(part Part) bool { return part.Kind == kind })
}
