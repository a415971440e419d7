package setup

import (
	"path/filepath"
	"strconv"
	"strings"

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
		return []part{hooks, {file: at(".codex/config.toml"), add: addCodexServer(program), remove: removeCodexServer}}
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
