package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// agentScript stands in for a model: it argues both sides of a debate, and otherwise writes a note.
const agentScript = `#!/bin/sh
three() { echo "[$1, $1, $1]"; }
case $LINGFLOW_ROLE in
advocate) echo "{\"confidence\": 8, \"reasons\": $(three '{"claim": "It is short.", "evidence": {"path": "design.md", "line": 1, "quote": "Cache the prices"}}')}" ;;
critic) echo "{\"attacks\": $(three '{"severity": "minor", "attack": "It is terse.", "evidence": null, "experiment": "Read it."}')}" ;;
*) echo 'A shop.' >"note-$(cksum | cut -d ' ' -f 1).md" ;;
esac
`

// shop makes up a tested Python project with its specs, and the other files that commands read.
func shop(scale int, sources map[string]string) map[string]string {
	random := rand.New(rand.NewPCG(1, uint64(scale)))
	files := map[string]string{
		".gitignore":      "data/\n__pycache__/\n",
		"pyproject.toml":  "[project]\nname = \"shop\"\n\n[tool.pytest.ini_options]\npythonpath = [\".\"]\n",
		"agent.sh":        agentScript,
		"design.md":       "# Cache the prices\n" + strings.Repeat("A price is kept for a minute, and then asked for again.\n", 100*scale),
		"tasks.yaml":      taskGraph(100*scale, random),
		"data/factor.csv": factorPanel(200*scale, random),
		"chat.json":       conversation(200_000*scale, sources),
	}
	for n := range 10 * scale {
		files[fmt.Sprintf("price%d.py", n)] = fmt.Sprintf("def price(count):\n    if count > %d:\n        return count * 2\n    return count * 3\n", n+1)
		files[fmt.Sprintf("specs/price%d.md", n)] = "# Price\n\n- AC-1 Many cost less each.\n"
		files[fmt.Sprintf("tests/test_price%d.py", n)] = fmt.Sprintf(
			"from price%d import price\n\n\n# price%[1]d/AC-1\ndef test_price():\n    assert price(1) == 3\n    assert price(1000) == 2000\n", n)
	}
	return files
}

// flawedLibrary has functions that give their argument to a shell.
func flawedLibrary(functions int) map[string]string {
	files := map[string]string{}
	for n := range functions {
		files[fmt.Sprintf("greet%d.py", n)] = "import os\n\n\ndef greet(name):\n    os.system(f\"echo {name}\")\n"
	}
	return files
}

func taskGraph(count int, random *rand.Rand) string {
	var tasks strings.Builder
	tasks.WriteString("tasks:\n  - {id: t0}\n")
	for n := 1; n < count; n++ {
		fmt.Fprintf(&tasks, "  - {id: t%d, estimate: %d, needs: [t%d]}\n", n, 1+random.IntN(60), random.IntN(n))
	}
	return tasks.String()
}

// teamTasks returns independent tasks. A team that has finished does nothing again, so each round has its own.
func teamTasks(count, round int) string {
	var tasks strings.Builder
	tasks.WriteString("tasks:\n")
	for n := range count {
		fmt.Fprintf(&tasks, "  - {id: t%d, description: Describe part %[1]d in round %d}\n", n, round)
	}
	return tasks.String()
}

func factorPanel(assets int, random *rand.Rand) string {
	const days = 250
	var panel strings.Builder
	panel.WriteString("date,asset,factor,fwd_return\n")
	for row := range days * assets {
		day, value := row%days, random.NormFloat64()
		fmt.Fprintf(&panel, "2024-%02d-%02d,a%d,%.4f,%.5f\n", 1+day/25, 1+day%25, row/days, value, (0.05*value+random.NormFloat64())/100)
	}
	return panel.String()
}

// conversation is one in which an agent reads sources, up to so many bytes of them.
func conversation(room int, sources map[string]string) string {
	chat := []object{{"role": "user", "content": "Find the bug."}}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if text := sources[name]; additions[filepath.Ext(name)] != "" && len(text) <= room {
			room -= len(text)
			chat = append(chat, object{"role": "assistant", "content": "I will read " + name}, object{"role": "user", "content": text})
		}
	}
	text, _ := json.Marshal(chat) // strings always encode
	return string(text)
}
