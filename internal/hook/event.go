package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/repo"
)

const (
	preToolUse = "PreToolUse"
	// largestEvent has room for a full window's messages.
	largestEvent = 128 << 20
)

// event is what a host sends. Fields are read as they are needed, so one that a
// host adds or changes breaks nothing else.
type event struct {
	name, session, cwd string
	fields             map[string]gjson.Result
	background         func(event []byte) error
}

func readEvent(input io.Reader) (*event, error) {
	raw, err := io.ReadAll(io.LimitReader(input, largestEvent+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > largestEvent {
		return nil, fmt.Errorf("the event is over the limit of %d MB", largestEvent>>20)
	}
	text := repo.Decode(raw)
	e := &event{fields: gjson.Parse(text).Map()}
	e.name, e.session, e.cwd = e.text("hook_event_name"), e.text("session_id"), cmp.Or(e.text("cwd"), ".")
	if e.name == "" || !gjson.Valid(text) {
		return nil, errors.New("standard input is not a hook event: a JSON object with hook_event_name")
	}
	return e, nil
}

func (e *event) text(field string) string { return e.fields[field].Str }

// fromCodex is known for the events of a turn, which are all that differ by host.
func (e *event) fromCodex() bool {
	return e.text("turn_id") != "" || e.text("tool_name") == "apply_patch"
}

func (e *event) command() string { return e.fields["tool_input"].Get("command").Str }

// abs returns the file that a tool means by a path.
func (e *event) abs(path string) string { return pathFrom(e.cwd, path) }

func pathFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// projectHasHooks reports whether Claude Code runs lingflow from the project's settings.
func projectHasHooks() bool {
	dir := os.Getenv("CLAUDE_PROJECT_DIR")
	settings, _ := repo.ReadFile(filepath.Join(dir, ".claude", "settings.json")) // without it there are none
	return dir != "" && slices.ContainsFunc(ownHooks(repo.Decode(settings)), func(hook string) bool { return strings.HasPrefix(hook, preToolUse) })
}
