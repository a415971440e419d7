// Package loop plays a role with a model behind an API: it calls the model, runs
// the tools that the model asks for, and calls it again until it is done.
//
// The system prompt and the tools never change, and the history only grows, so
// providers can cache each request's prefix. Only a full context rewrites it.
package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/toolbox"
	"github.com/lingflow/lingflow/internal/compress"
)

// Provider makes one call of a model. It reports a failure as a [Failure].
type Provider func(ctx context.Context, call Call) (Reply, error)

// Call is what a model is sent.
type Call struct {
	System string
	Tools  []toolbox.Tool
	// History has messages of the user, the assistant and tools. A Thinking part
	// is in the provider's own form, to be sent back as it is.
	History []compress.Message
	// Alive is to be called for each piece of the reply.
	Alive func()
}

// Reply is what a model answered.
type Reply struct {
	Parts              []compress.Part
	Truncated, Refused bool
	Usage              agent.Usage // without a price
}

// Backend is an [agent.Backend] on a provider.
type Backend struct {
	Model    string
	Provider Provider
	Settings agent.Settings // with defaults
}

const (
	defaultWindow  = 128_000
	maxTruncations = 3
	cutOffCall     = "This call was cut off at the limit on output, and was not run. Do the work in smaller pieces."
	cutOffText     = "Your reply was cut off at the limit on output. Give it again, whole and shorter."
	toolAdvice     = "You work in a project through tools. Paths are relative to its root. When you are done, reply without calling a tool."
)

// conversation is the state of one request.
type conversation struct {
	Backend
	request     agent.Request
	system      string
	history     []compress.Message // opens with the system prompt
	window      int
	overhead    int // what the provider counts beyond our own estimate
	spent       agent.Usage
	truncations int
}

// Ask implements [agent.Backend].
func (b Backend) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, b.Settings.Timeout,
		fmt.Errorf("%w: it timed out after %s (agents.timeout sets the limit)", agent.ErrHung, b.Settings.Timeout))
	defer cancel()
	system := request.System
	if request.Workspace != "" {
		system = strings.TrimSpace(system + "\n\n" + toolAdvice)
	}
	known := b.Settings.Models[b.Model]
	c := &conversation{
		Backend: b, request: request, system: system, window: cmp.Or(int(known.ContextTokens), defaultWindow),
		history: []compress.Message{textMessage(compress.System, system), textMessage(compress.User, request.PromptWithSchema())},
	}
	text, err := c.run(ctx)
	return agent.Answer{Text: text, Usage: c.spent, Model: b.Model}, err
}

// Unpriced implements [agent.Unpriced].
func (b Backend) Unpriced() error { return b.Settings.Unpriced(b.Model) }

func textMessage(role compress.Role, text string) compress.Message {
	return compress.Message{Role: role, Parts: []compress.Part{{Kind: compress.Text, Text: text}}}
}

// Text returns the text in parts, without calls, results and thinking.
func Text(parts []compress.Part) string {
	var texts []string
	for _, part := range parts {
		if part.Kind == compress.Text && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (c *conversation) run(ctx context.Context) (string, error) {
	for range c.Settings.MaxTurns {
		if err := c.request.Budget.Less(c.spent).Check(); err != nil {
			return "", err
		}
		reply, err := c.call(ctx)
		if err != nil {
			return "", err
		}
		text := Text(reply.Parts)
		c.request.Report(agent.Said, text)
		if err := c.checkReply(reply); err != nil {
			return text, err
		}
		results := c.useTools(ctx, reply)
		if len(results) > 0 || text != "" {
			c.history = append(c.history, compress.Message{Role: compress.Assistant, Parts: reply.Parts})
		}
		switch {
		case len(results) > 0:
			c.history = append(c.history, compress.Message{Role: compress.Tool, Parts: results})
		case reply.Truncated:
			c.history = append(c.history, textMessage(compress.User, cutOffText))
		default:
			return text, nil
		}
	}
	return "", fmt.Errorf("%w: it was not done after %d turns (agents.max_turns sets the limit)", agent.ErrFailed, c.Settings.MaxTurns)
}

func (c *conversation) checkReply(reply Reply) error {
	if reply.Refused {
		return fmt.Errorf("%w: %s refused to answer", agent.ErrFailed, c.Model)
	}
	if !reply.Truncated {
		c.truncations = 0
	} else if c.truncations++; c.truncations == maxTruncations {
		return fmt.Errorf("%w: %d replies in a row were cut off; raise agents.models.%s.max_output_tokens", agent.ErrFailed, maxTruncations, c.Model)
	}
	return nil
}

func (c *conversation) useTools(ctx context.Context, reply Reply) (results []compress.Part) {
	for index, part := range reply.Parts {
		if part.Kind != compress.Call {
			continue
		}
		// Some local servers give a call no id, and all refuse a history with broken JSON in it.
		reply.Parts[index].ID = cmp.Or(part.ID, fmt.Sprintf("call_%d_%d", len(c.history), index))
		if !json.Valid([]byte(part.Text)) {
			reply.Parts[index].Text = "{}"
		}
		result := compress.Part{Kind: compress.Output, ID: reply.Parts[index].ID, Text: cutOffCall, Failed: true}
		if !reply.Truncated {
			output, err := toolbox.Call(ctx, c.request, part.Name, part.Text)
			if result.Text, result.Failed = cmp.Or(output, "(empty)"), err != nil; err != nil {
				result.Text = "Error: " + err.Error()
			}
		}
		results = append(results, result)
	}
	return results
}
