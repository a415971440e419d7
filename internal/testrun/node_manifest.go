package testrun

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// nodeManifest is what lingflow reads of a package.json.
type nodeManifest struct {
	Name            string            `json:"name"`
	Main            json.RawMessage   `json:"main"`
	Exports         json.RawMessage   `json:"exports"`
	Bin             json.RawMessage   `json:"bin"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Workspaces      json.RawMessage   `json:"workspaces"`

	monorepo bool
	config   Runner // the runner that has a configuration file beside it
}

func readNodeManifest(tree fs.FS, dir string) nodeManifest {
	var m nodeManifest
	_ = json.Unmarshal([]byte(readText(tree, path.Join(dir, "package.json"))), &m) // the syntax check reports a broken one
	m.monorepo = m.Workspaces != nil || exists(tree, path.Join(dir, "pnpm-workspace.yaml"))
	entries, _ := fs.ReadDir(tree, dir)
	for _, entry := range entries {
		for prefix, runner := range map[string]Runner{"jest.config.": Jest, "vitest.config.": Vitest, "vitest.workspace.": Vitest, ".mocharc": Mocha} {
			if strings.HasPrefix(entry.Name(), prefix) {
				m.config = runner
			}
		}
	}
	return m
}

// version returns the version at which the package depends on another, or "".
func (m nodeManifest) version(name string) string {
	return m.Dependencies[name] + m.DevDependencies[name]
}

// runner returns the package's runner, and the command that starts it with the
// project's own options.
func (m nodeManifest) runner() (Runner, string) {
	if runner, command := m.inScript("test", 0); runner != "" {
		return runner, command
	}
	if m.config != "" {
		return m.config, string(m.config)
	}
	for _, runner := range []Runner{Vitest, Jest, Mocha} {
		if m.version(string(runner)) != "" && !m.monorepo { // a monorepo's root may hold it only for its members
			return runner, string(runner)
		}
	}
	return "", ""
}

var (
	scriptStep      = pattern(`(?:"[^"]*"|'[^']*'|[^&|;"'])+`)
	scriptCall      = pattern(`(?:^|\s)(?:npm|pnpm|yarn)\s+(?:run(?:-script)?\s+)?(?:-s\s+|--silent\s+)?([\w:.-]+)`)
	scriptsCall     = pattern(`(?:^|\s)(?:run-[sp]|npm-run-all2?|concurrently)\s.*`)
	coverageWrapper = pattern(`(^|\s)(?:nyc|c8|npx)\s(?:.*?\s)??(_?mocha|jest|vitest|node|tsx)(\s|$)`)
	runnerCall      = pattern(`(?:^|[\s/])(?:_?(jest|vitest|mocha)(?:\.[cm]?js)?|(react-scripts test)|(?:node|tsx)\s(?:.*\s)?(--test))(?:\s|$)`)
)

const maxScriptDepth = 4

// inScript finds the step of a script that starts a runner, through the scripts that it calls.
func (m nodeManifest) inScript(name string, depth int) (Runner, string) {
	for _, step := range scriptStep().FindAllString(m.Scripts[name], -1) {
		if runner, command := m.inStep(step, depth); runner != "" {
			return runner, command
		}
	}
	return "", ""
}

func (m nodeManifest) inStep(step string, depth int) (Runner, string) {
	step = coverageWrapper().ReplaceAllString(strings.TrimSpace(step), "$1$2$3") // lingflow measures coverage itself
	if called := m.calledBy(step); called != nil && depth < maxScriptDepth {
		for _, name := range called {
			if runner, command := m.inScript(name, depth+1); runner != "" {
				return runner, command
			}
		}
		return "", ""
	}
	switch match := runnerCall().FindStringSubmatch(step); {
	case match == nil, strings.HasPrefix(step, "echo "):
		return "", ""
	case match[2] != "":
		return Jest, step
	case match[3] != "":
		return NodeTest, step
	default:
		return Runner(match[1]), step
	}
}

// calledBy returns the scripts that a step runs.
func (m nodeManifest) calledBy(step string) []string {
	if other := scriptCall().FindStringSubmatch(step); other != nil && m.Scripts[other[1]] != "" {
		return other[1:]
	}
	var called []string
	for word := range strings.FieldsSeq(scriptsCall().FindString(step)) {
		for _, name := range slices.Sorted(maps.Keys(m.Scripts)) {
			if matches, _ := path.Match(strings.TrimPrefix(strings.Trim(word, `"'`), "npm:"), name); matches {
				called = append(called, name)
			}
		}
	}
	return called
}
