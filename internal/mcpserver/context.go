package mcpserver

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/chat"
	"github.com/lingflow/lingflow/internal/compress/store"
	"github.com/lingflow/lingflow/internal/repo"
)

type conversation struct {
	Messages []map[string]any `json:"messages,omitempty" jsonschema:"OpenAI or Anthropic messages"`
	Text     string           `json:"text,omitempty" jsonschema:"Markdown, or a conversation as JSON"`
	File     string           `json:"file,omitempty" jsonschema:"a file in the project that holds such text"`
}

func (s *Server) parse(ctx context.Context, in conversation) (*chat.Document, error) {
	var raw []byte
	var err error
	switch {
	case in.Messages != nil && in.Text == "" && in.File == "":
		raw, err = json.Marshal(in.Messages)
	case in.Messages == nil && in.Text != "" && in.File == "":
		raw = []byte(in.Text)
	case in.Messages == nil && in.Text == "" && in.File != "":
		raw, err = s.readFile(ctx, in.File)
	default:
		err = errors.New("give exactly one of messages, text and file")
	}
	if err != nil {
		return nil, err
	}
	return chat.Parse(repo.Decode(raw))
}

type compressInput struct {
	conversation
	Budget uint32 `json:"budget,omitempty" jsonschema:"the most tokens to keep; without it, about 40% is saved"`
}

type compressResult struct {
	Before   int             `json:"tokens_before"`
	After    int             `json:"tokens_after"`
	Messages json.RawMessage `json:"messages,omitempty"`
	Text     string          `json:"text,omitempty"`
}

func (s *Server) compressContext(ctx context.Context, in compressInput) (any, error) {
	document, err := s.parse(ctx, in.conversation)
	if err != nil {
		return nil, err
	}
	compressed, err := compress.Compress(document.Messages, int(in.Budget))
	if err != nil {
		return nil, err
	}
	result := compressResult{Before: compressed.Before, After: compressed.After}
	if text := document.Render(compressed.Messages); in.Messages != nil {
		result.Messages = json.RawMessage(text)
	} else {
		result.Text = text
	}
	return result, nil
}

func (s *Server) scoreMessages(ctx context.Context, in conversation) (any, error) {
	document, err := s.parse(ctx, in)
	if err != nil {
		return nil, err
	}
	return map[string]any{"messages": compress.Scores(document.Messages)}, nil
}

type expandInput struct {
	ID    string `json:"id"`
	From  int    `json:"from,omitempty" jsonschema:"the first line, from 1"`
	To    int    `json:"to,omitempty" jsonschema:"the last line"`
	Match string `json:"match,omitempty" jsonschema:"only lines that hold this text"`
}

func expandOutput(_ context.Context, in expandInput) (any, error) {
	originals, err := store.Open()
	if err != nil {
		return nil, err
	}
	return originals.Expand(in.ID, store.Selection{From: in.From, To: in.To, Match: in.Match})
}
