package setup

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/lingflow/lingflow/plugin"
)

// modFolder is where Claude Code loads a project's own plugin from.
const modFolder = ".claude/skills/lingflow-context"

const modManifest = `{
  "name": "lingflow-context",
  "version": "0.1.0",
  "description": "Shrinks failed commands' output and prunes the history. Written by lingflow init.",
  "author": { "name": "lingflow" }
}
`

const modHooks = `{ "description": "Written by lingflow init.", "modules": ["./register.js"] }` + "\n"

func hooksFile(host string) string {
	if host == Codex {
		return ".codex/hooks.json"
	}
	return ".claude/settings.json"
}

func agentParts(root, host, program string) []part {
	at := func(path string) string { return filepath.Join(root, filepath.FromSlash(path)) }
	hooks := part{file: at(hooksFile(host)), add: editJSON(addHooks(hookGroups(host, quote(program)+" hook"))), remove: editJSON(removeHooks)}
	switch host {
	case Claude:
		mod := strings.Replace(plugin.Mod, strconv.Quote(onPath)+";", strconv.Quote(program)+";", 1)
		return []part{
			hooks, {file: at(".mcp.json"), add: editJSON(addServer(program)), remove: editJSON(removeServer)},
			ownFile(at(modFolder+"/.claude-plugin/plugin.json"), modManifest),
			ownFile(at(modFolder+"/hooks/hooks.json"), modHooks),
			ownFile(at(modFolder+"/hooks/register.js"), mod),
		}
	case Codex:
		return []part{hooks, {file: at(".codex/config.toml"), add: addCodexServer(program), remove: removeBlock}}
	}
	return nil
}

func ownFile(file, content string) part {
	return part{file: file, add: func(string) (string, error) { return content, nil }, remove: func(string) (string, error) { return "", nil }}
}

// quote makes a program one word of a shell command.
func quote(program string) string {
	if program == onPath {
		return program
	}
	return "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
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

func (g hookGroup) isIn(d *document) bool {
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
		if !slices.ContainsFunc(groups, func(g hookGroup) bool { return !g.isIn(d) }) {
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

type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func isOurServer(entry *hujson.Value) bool {
	args := elementsOf(member(entry, "args"))
	return len(membersOf(entry)) == 2 && filepath.Base(textOf(member(entry, "command"))) == onPath && len(args) == 1 && textOf(&args[0]) == "mcp"
}

func addServer(program string) func(*document) error {
	return func(d *document) error {
		entry := member(member(&d.root, "mcpServers"), onPath)
		if entry != nil && (!isOurServer(entry) || textOf(member(entry, "command")) == program) {
			return nil
		}
		return errors.Join(removeServer(d), d.insert(server{program, []string{"mcp"}}, "mcpServers", onPath))
	}
}

func removeServer(d *document) error {
	prune(&d.root, func(name string, servers *hujson.Value) bool {
		return name == "mcpServers" && prune(servers, func(name string, entry *hujson.Value) bool { return name == onPath && isOurServer(entry) })
	})
	return nil
}

func addCodexServer(program string) func(string) (string, error) {
	return func(text string) (string, error) {
		var config struct {
			Servers map[string]any `toml:"mcp_servers"`
		}
		if err := toml.Unmarshal([]byte(text), &config); err != nil {
			return "", fmt.Errorf("this is not valid TOML: %w", err)
		}
		if config.Servers[onPath] != nil && !strings.Contains(text, blockStart) {
			return text, nil
		}
		text = putBlock(text, len(text), "", "[mcp_servers.lingflow]", "command = "+strconv.Quote(program), `args = ["mcp"]`)
		if toml.Unmarshal([]byte(text), &config) != nil {
			return "", errors.New("mcp_servers is an inline table, to which nothing can be added; write it as [mcp_servers.NAME] tables")
		}
		return text, nil
	}
}
