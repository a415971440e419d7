// Package tokens counts tokens exactly as tiktoken does, for OpenAI's o200k_base
// and cl100k_base vocabularies. For other models a count is an estimate.
//
// A [Counter] has split.go cut a text into pieces, and merge.go join the bytes of each piece
// into tokens by their ranks in table.go.
package tokens

import (
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/strs"
)

// Encoding is a vocabulary and its way of splitting text. It is safe for concurrent use.
type Encoding struct {
	Name     string
	split    func(text string) int // the length of the first piece
	once     sync.Once
	table    table
	counters sync.Pool
}

// The encodings. Each loads its table on first use.
var (
	O200k  = &Encoding{Name: "o200k_base", split: splitO200k}
	Cl100k = &Encoding{Name: "cl100k_base", split: splitCl100k}
)

// Count returns the number of o200k_base tokens in text.
func Count(text string) int { return O200k.Count(text) }

// ForModel returns the encoding for a model's or an encoding's name, and whether
// it is that model's own.
func ForModel(model string) (encoding *Encoding, exact bool) {
	switch model = strings.TrimPrefix(strings.ToLower(model), "openai:"); {
	case strs.HasPrefix(model, "o200k", "gpt-4o", "chatgpt-4o", "gpt-4.1", "gpt-4.5", "gpt-5", "gpt-oss", "o1", "o3", "o4"):
		return O200k, true
	case strs.HasPrefix(model, "cl100k", "gpt-4", "gpt-3.5", "gpt-35", "text-embedding-3", "text-embedding-ada-002"):
		return Cl100k, true
	}
	return O200k, false
}

// Count returns the number of tokens in text. Special tokens count as plain text.
func (e *Encoding) Count(text string) int {
	if text == "" {
		return 0
	}
	counter, pooled := e.counters.Get().(*Counter)
	if !pooled {
		counter = e.NewCounter()
	}
	defer e.counters.Put(counter)
	return counter.Count(text)
}
