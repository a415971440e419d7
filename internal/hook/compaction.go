package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/chat"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/strs"
)

// snapshot is what a summary must not lose of a conversation's words.
type snapshot struct {
	Task string `json:"task"`
	// Latest is the user's newest request, if that is not the task.
	Latest string `json:"latest,omitempty"`
	// Specs are those that the user or the agent named.
	Specs []string `json:"specs,omitempty"`
}

const (
	snapshotRecord  = "snapshot"
	reminderHeading = "Kept by lingflow across the compaction:\n"
	// findingsTimeLimit keeps a large project from holding up a compaction.
	findingsTimeLimit = 8 * time.Second
)

// The shares of largestText, in bytes.
const taskRoom, latestRoom, principlesRoom, criteriaRoom, findingsRoom = 3000, 1000, 1500, 2000, 1200

func beforeCompaction(e *event) (answer, error) {
	s, err := e.openSession()
	if err != nil {
		return answer{}, err
	}
	transcript, _ := readTail(e.text("transcript_path"), largestEvent)
	document, err := chat.Parse(transcript)
	if err != nil {
		return answer{}, fmt.Errorf("the transcript: %w", err)
	}
	kept, err := load[snapshot](s, snapshotRecord)
	if err != nil {
		return answer{}, err
	}
	for _, message := range slices.Concat(document.Earlier, document.Messages) {
		kept.note(message)
	}
	return answer{plain: "Keep word for word: the user's task and constraints, the acceptance criteria, and each failure or finding that is still open.\n"},
		s.save(snapshotRecord, kept)
}

func (s *snapshot) note(message compress.Message) {
	for _, part := range message.Parts {
		if part.Kind != compress.Text && part.Kind != compress.Call {
			continue
		}
		s.noteSpecs(part.Text)
		switch text := clip(strings.TrimSpace(part.Text), taskRoom); {
		case message.Role != compress.User || !typedByUser(text):
		case s.Task == "" || s.Task == text:
			s.Task = text
		default:
			s.Latest = text
		}
	}
}

// typedByUser tells a request from what Claude Code sends in the user's name.
func typedByUser(text string) bool {
	return text != "" && !strs.HasPrefix(text,
		"<system-reminder", "<command-", "<local-command", "<task-notification", "<bash-", "<teammate-message", "/compact", "[Request interrupted",
		"Stop hook feedback", "This session is being continued", "Base directory for this skill", compress.Marker, reminderHeading,
	)
}

func (s *snapshot) noteSpecs(text string) {
	for _, rest := range strings.Split(text, spec.Dir+"/")[1:] {
		name, _, found := strings.Cut(rest, ".md")
		if path := spec.Dir + "/" + name + ".md"; found && !strings.ContainsAny(name, "\"\n\\") && !slices.Contains(s.Specs, path) {
			s.Specs = append(s.Specs, path)
		}
	}
}

func restore(ctx context.Context, e *event, s session) (answer, error) {
	kept, err := load[snapshot](s, snapshotRecord)
	if err != nil {
		return answer{}, err
	}
	requests := section("The user's first request", kept.Task, taskRoom) + section("The user's latest request", kept.Latest, latestRoom)
	text := requests + standards(ctx, e, s, kept)
	if text == "" {
		return answer{}, nil
	}
	return answer{Specific: &specific{Event: e.name, Context: reminderHeading + text}}, nil
}

// standards returns what the model must still work to.
func standards(ctx context.Context, e *event, s session, kept snapshot) string {
	checkout, err := repo.Open(e.cwd)
	if err != nil {
		return ""
	}
	criteria := criteriaOf(checkout, kept.Specs)
	text := section("Principles", principlesFor(checkout, kept.Task+"\n"+kept.Latest+"\n"+criteria), principlesRoom) +
		section("Acceptance criteria", criteria, criteriaRoom)
	ctx, cancel := context.WithTimeout(ctx, findingsTimeLimit)
	defer cancel()
	if verdict, err := judgeConversation(ctx, e, s); err == nil { // Stop reports a failure
		text += section("Open findings", openFindings(verdict), findingsRoom)
	}
	return text
}

func section(title, body string, room int) string {
	if body == "" {
		return ""
	}
	return fmt.Sprintf("\n## %s\n%s\n", title, clip(strings.TrimSpace(body), room))
}

// criteriaOf lists the criteria of the specs that can be read, the last named first.
func criteriaOf(checkout *repo.Checkout, paths []string) string {
	var text strings.Builder
	for _, path := range slices.Backward(paths) {
		raw, err := checkout.Read(path)
		if err != nil {
			continue
		}
		if parsed, err := spec.Parse(path, raw); err == nil {
			for _, criterion := range parsed.Criteria {
				fmt.Fprintf(&text, "- %s/%s %s\n", parsed.Name, criterion.ID, criterion.Text)
			}
		}
	}
	return text.String()
}

func principlesFor(checkout *repo.Checkout, work string) string {
	rules, err := policy.Load(checkout)
	if err != nil { // each edit warns of it
		return ""
	}
	var text strings.Builder
	for _, principle := range rules.Constitution.Applicable(work) {
		fmt.Fprintf(&text, "- %s (%s): %s\n", principle.Title(), principle.Level, principle.Constraint)
	}
	return text.String()
}

func openFindings(verdict *gate.Verdict) string {
	var text strings.Builder
	prominent, _ := report.Prominent(verdict)
	for _, f := range prominent {
		fmt.Fprintf(&text, "- %s %s %s: %s\n", report.Location(f.Place), f.Severity, report.RuleName(f), f.Message)
	}
	return text.String()
}
