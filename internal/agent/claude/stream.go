package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// line is one line of stream-json.
type line struct {
	Type, Subtype, Model string
	Servers              []struct{ Name, Status string } `json:"mcp_servers"`
	Message              struct {
		ID      string
		Usage   usage
		Content []struct {
			Type, Text, Name string
			Input            struct {
				File             string `json:"file_path"`
				Command, Pattern string
			}
		}
	}

	Result     string
	Structured json.RawMessage `json:"structured_output"`
	IsError    bool            `json:"is_error"`
	Status     int             `json:"api_error_status"`
	Errors     []string
	USD        float64 `json:"total_cost_usd"`
	Usage      usage
}

type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

func (u usage) counted() agent.Usage {
	return agent.Usage{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}

// stream follows what Claude Code prints.
type stream struct {
	request  agent.Request
	model    string
	messages map[string]agent.Usage // each block repeats its message's usage
	retrying bool
	result   *line
}

// Line implements [host.Stream].
func (s *stream) Line(text []byte) error {
	var l line
	_ = json.Unmarshal(text, &l) // other kinds of line use our names for other shapes
	switch {
	case l.Type == "result":
		s.result = &l
	case l.Type == "assistant":
		s.retrying = false
		s.messages[l.Message.ID] = l.Message.Usage.counted()
		s.report(l)
	case l.Type == "user": // a tool's result, after which the model is called again
		return s.request.Budget.Less(s.soFar().Usage).Check()
	case l.Subtype == "api_retry":
		s.retrying = true
		s.request.Report(agent.Waiting, "the provider failed; Claude Code is trying again")
	case l.Subtype == "init":
		s.model = l.Model
		for _, server := range l.Servers {
			if server.Status == "failed" {
				return fmt.Errorf("%w: Claude Code could not reach lingflow on 127.0.0.1; if you use a proxy, add that address to NO_PROXY", agent.ErrSetup)
			}
		}
	}
	return nil
}

func (s *stream) report(l line) {
	for _, block := range l.Message.Content {
		if block.Type == "text" {
			s.request.Report(agent.Said, block.Text)
		} else if block.Type == "tool_use" && !strings.HasPrefix(block.Name, "mcp__") {
			subject := cmp.Or(strings.TrimPrefix(block.Input.File, s.request.Workspace+"/"), block.Input.Command, block.Input.Pattern)
			s.request.Report(agent.Acted, strings.TrimSpace(block.Name+" "+subject))
		}
	}
}

// Answer implements [host.Stream].
func (s *stream) Answer(ended sandbox.Result, err error) (agent.Answer, error) {
	return s.soFar(), s.failure(ended, err)
}

func (s *stream) soFar() agent.Answer {
	answer := agent.Answer{Model: s.model}
	for _, spent := range s.messages {
		answer.Usage = answer.Usage.Add(spent.Priced(nil))
	}
	if s.result == nil {
		return answer
	}
	answer.Text, answer.JSON = s.result.Result, s.result.Structured
	if total := s.result.Usage.counted(); total.Tokens() > 0 {
		answer.Usage = total
	}
	answer.Usage.USD = s.result.USD
	answer.Usage.PriceUnknown = answer.Usage.USD == 0 && answer.Usage.Tokens() > 0
	return answer
}

// failure trusts neither the exit status nor the subtype: both say "success" for some failures.
func (s *stream) failure(ended sandbox.Result, err error) error {
	switch {
	case errors.Is(err, agent.ErrHung) && s.retrying:
		return fmt.Errorf("%w: Claude Code was still trying again when its time ran out", agent.ErrOutage)
	case err != nil:
		return err
	case s.result == nil:
		return host.NoResult("claude", ended, s.model != "")
	case s.result.Subtype == "error_max_budget_usd":
		return fmt.Errorf("%w: Claude Code stopped at $%.2f", agent.ErrBudget, s.result.USD)
	case s.result.Subtype != "success":
		return fmt.Errorf("%w: Claude Code stopped with %s: %s", agent.ErrFailed, s.result.Subtype, strings.Join(s.result.Errors, "; "))
	case !s.result.IsError:
		return nil
	case strings.Contains(s.result.Result, "/login"):
		return agent.ProviderError(http.StatusUnauthorized, "Claude Code is not logged in; run claude and log in. It said: "+s.result.Result)
	case strings.Contains(s.result.Result, "output token maximum"):
		return fmt.Errorf("%w: %s", agent.ErrFailed, s.result.Result)
	}
	return agent.ProviderError(s.result.Status, s.result.Result)
}
