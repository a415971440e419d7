package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

// answer is a hook's reply. The zero value lets the host carry on, by its own permissions.
type answer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Warning is shown to the person, and not to the model.
	Warning  string     `json:"systemMessage,omitempty"`
	Specific *specific  `json:"hookSpecificOutput,omitempty"`
	Mod      *modAnswer `json:"mod,omitempty"`

	// plain is written in place of JSON.
	plain string
	// veto is for the events that take no JSON answer, only exit status 2.
	veto string
}

type specific struct {
	Event      string `json:"hookEventName"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
	Output     any    `json:"updatedToolOutput,omitempty"`
}

// modAnswer is read by plugin/hooks/register.js.
type modAnswer struct {
	Output   string          `json:"output,omitempty"`
	Compact  bool            `json:"compact,omitempty"`
	Messages json.RawMessage `json:"messages,omitempty"`
	Reminder string          `json:"reminder,omitempty"`
}

func (a answer) write(stdout, stderr io.Writer) error {
	switch {
	case a == answer{}:
		return nil
	case a.veto != "":
		fmt.Fprintln(stderr, a.veto)
		return ErrBlocked
	case a.plain != "":
		_, err := io.WriteString(stdout, a.plain)
		return err
	}
	a.Warning = terminal.SafeLines(a.Warning)
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(a)
}

func block(reason string) answer { return answer{Decision: "block", Reason: reason} }

func permission(decision, reason string) answer {
	return answer{Specific: &specific{Event: preToolUse, Permission: decision, Reason: terminal.SafeLines(reason)}}
}

// needsPerson has Claude Code ask. Codex cannot ask from a hook, so there it denies.
func (e *event) needsPerson(reason string) answer {
	if e.fromCodex() {
		return permission("deny", reason+" Ask the user to do it, and do not look for another way.")
	}
	return permission("ask", reason)
}

// largestText is, in bytes, under the size at which Claude Code swaps a hook's text for a preview.
const largestText = 9000

// describe prints the first findings, as many as leave room for a few lines around them.
func describe(findings []finding.Finding) string {
	var text strings.Builder
	printer := terminal.NewPrinter(&text)
	for index, f := range findings {
		if text.Len() > largestText/2 {
			fmt.Fprintf(&text, "… and %d more.\n\n", len(findings)-index)
			break
		}
		report.PrintFinding(printer, f)
	}
	return text.String()
}

// clip cuts text to a number of bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + " […]"
}
