package setup

import (
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/lingflow/lingflow/internal/lists"
)

func hooksFile(host string) string {
	if host == Codex {
		return ".codex/hooks.json"
	}
	return ".claude/settings.json"
}

// hookGroup is an entry in a host's list for an event.
type hookGroup struct {
	event   string
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
}

// In seconds, and above the hook's own limits.
const toolTimeout, otherTimeout = 30, 300

// hookGroups starts with the hook on edits, which blocks if lingflow cannot run.
// That on commands does not, so that an agent can still install lingflow.
func hookGroups(host, command string) []hookGroup {
	group := func(event, matcher string, timeout int) hookGroup {
		return hookGroup{event, matcher, []hookCommand{{Type: "command", Command: command, Timeout: timeout}}}
	}
	groups := []hookGroup{
		group("PreToolUse", "Write|Edit|MultiEdit", toolTimeout), group("PreToolUse", "Bash", toolTimeout), group("PostToolUse", "Bash", toolTimeout),
		group("SessionStart", "", otherTimeout), group("Stop", "", otherTimeout),
	}
	edits := &groups[0]
	if host == Codex {
		edits.Matcher, edits.Hooks[0].Command = "apply_patch", command+" || exit 2"
		return groups
	}
	edits.Hooks[0].OnFailure = "block"
	return append(groups, group("PreCompact", "", otherTimeout), group("TaskCompleted", "", otherTimeout), group("TeammateIdle", "", toolTimeout))
}

// isOurs tells a hook that init wrote from a user's own, even one that calls lingflow.
func isOurs(hook *hujson.Value) bool {
	program, ours := strings.CutSuffix(strings.TrimSuffix(textOf(member(hook, "command")), " || exit 2"), " hook")
	return ours && (program == onPath || (strings.HasPrefix(program, "'") && strings.HasSuffix(program, "/"+onPath+"'")))
}

func (d *document) hasHooks(g hookGroup) bool {
	return slices.ContainsFunc(elementsOf(member(member(&d.root, "hooks"), g.event)), func(group hujson.Value) bool {
		return textOf(member(&group, "matcher")) == g.Matcher && slices.ContainsFunc(elementsOf(member(&group, "hooks")), func(hook hujson.Value) bool {
			return textOf(member(&hook, "command")) == g.Hooks[0].Command
		})
	})
}

func addHooks(groups []hookGroup) func(*document) error {
	return func(d *document) error {
		if !d.root.IsStandard() {
			return errors.New("it has a comment or a trailing comma, for which an agent may ignore the whole file; remove that")
		}
		if lists.Every(groups, d.hasHooks) {
			return nil
		}
		err := removeHooks(d) // those of another release, or with another path to the program
		for _, group := range groups {
			if err == nil {
				err = d.insert(group, "hooks", group.event, "")
			}
		}
		return err
	}
}

func removeHooks(d *document) error {
	prune(&d.root, func(name string, events *hujson.Value) bool {
		return name == "hooks" && prune(events, func(_ string, groups *hujson.Value) bool {
			return prune(groups, func(_ string, group *hujson.Value) bool {
				return prune(member(group, "hooks"), func(_ string, hook *hujson.Value) bool { return isOurs(hook) })
			})
		})
	})
	return nil
}
