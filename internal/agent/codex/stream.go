package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// event is one line of "codex exec --json".
type event struct {
	Type, Message string
	Error         struct{ Message string }
	Item          struct {
		Type, Text, Command string
		Changes             []struct{ Path, Kind string }
	}
	Usage struct {
		Input  int64 `json:"input_tokens"` // with those that were cached
		Cached int64 `json:"cached_input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

// stream follows what Codex prints.
type stream struct {
	request            agent.Request
	model              string
	price              *agent.Price
	started, completed bool
	text, failed       string
	usage              agent.Usage
}

// Line implements [host.Stream].
func (s *stream) Line(line []byte) error {
	var e event
	_ = json.Unmarshal(line, &e) // other kinds of event use our names for other shapes
	switch e.Type {
	case "turn.started":
		s.started = true
	case "turn.completed":
		s.completed = true
		s.usage = s.usage.Add(agent.Usage{Input: e.Usage.Input - e.Usage.Cached, CacheRead: e.Usage.Cached, Output: e.Usage.Output})
	case "turn.failed":
		s.failed = e.Error.Message
	case "error":
		s.request.Report(agent.Waiting, e.Message)
	case "item.completed":
		if e.Item.Type == "agent_message" {
			s.text = e.Item.Text
			s.request.Report(agent.Said, s.text)
		}
		s.request.Report(agent.Acted, e.Item.Command)
		for _, change := range e.Item.Changes {
			s.request.Report(agent.Acted, change.Kind+" "+strings.TrimPrefix(change.Path, s.request.Workspace+"/"))
		}
	}
	return nil
}

// Answer implements [host.Stream].
func (s *stream) Answer(ended sandbox.Result, err error) (agent.Answer, error) {
	return agent.Answer{Text: s.text, Model: s.model, Usage: s.usage.Priced(s.price)}, cmp.Or(err, s.failure(ended))
}

func (s *stream) failure(ended sandbox.Result) error {
	switch {
	case strings.Contains(s.failed, "max_output_tokens"):
		return fmt.Errorf("%w: %s", agent.ErrFailed, s.failed)
	case s.failed != "":
		return agent.ProviderError(status(s.failed), s.failed)
	case !s.completed:
		return host.NoResult("codex", ended, s.started)
	}
	return nil
}

// status finds the HTTP status behind a failure, which Codex gives only in prose.
func status(message string) int {
	if found := regexp.MustCompile(`status:? (\d{3})`).FindStringSubmatch(message); found != nil {
		code, _ := strconv.Atoi(found[1]) // three digits
		return code
	}
	// Codex passes the body of a 400 on as it is.
	if regexp.MustCompile(`(?i)^\{|environment variable|(log|sign) ?in\b|quota`).MatchString(message) {
		return http.StatusBadRequest
	}
	return 0
}
