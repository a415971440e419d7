package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// The guards catch an agent that takes a short cut. They are no sandbox: a script
// can do what its command line does not show.

const policyIsPersons = "This changes lingflow's policy, settings or recorded decisions, which only a person does."

// guardEdit says why an edit needs a person, or returns "".
func guardEdit(change edit) string {
	if isProtected(change.file) {
		return policyIsPersons
	}
	if !isHostSettings(change.file) {
		return ""
	}
	after := change.after
	if !change.known {
		after = ""
	}
	const switchOff = "disableAllHooks"
	kept := ownHooks(after)
	lost := slices.ContainsFunc(ownHooks(change.before), func(hook string) bool { return !slices.Contains(kept, hook) })
	if lost || (gjson.Get(after, switchOff).Bool() && !gjson.Get(change.before, switchOff).Bool()) {
		return "This switches lingflow's hooks off, which only a person does."
	}
	return ""
}

// ownHooks lists the hooks that run lingflow, each with all that decides when and how.
// A host runs none from a file that is not valid.
func ownHooks(settings string) []string {
	if !gjson.Valid(settings) {
		return nil
	}
	var hooks []string
	for event, groups := range gjson.Get(settings, "hooks").Map() {
		for _, group := range groups.Array() {
			for _, hook := range group.Get("hooks").Array() {
				if command := hook.Get("command").Str; strings.Contains(command, "lingflow hook") || strings.Contains(command, "lingflow' hook") {
					hooks = append(hooks, fmt.Sprintln(event, group.Get("matcher").Str, hook.Value()))
				}
			}
		}
	}
	return hooks
}

// holdsOwnHooks reports whether a folder is a host's, with settings that run lingflow.
func holdsOwnHooks(folder string) bool {
	return slices.ContainsFunc([]string{"settings.json", "hooks.json"}, func(name string) bool {
		file := filepath.Join(folder, name)
		return isHostSettings(file) && len(ownHooks(startEdit(file).before)) > 0
	})
}

func isHostSettings(file string) bool {
	name := filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file)
	return name == ".claude/settings.json" || name == ".claude/settings.local.json" || name == ".codex/hooks.json"
}

func isProtected(file string) bool {
	if folder, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil && layout.IsPolicy(filepath.ToSlash(folder)+"/") {
		return true
	}
	if target, err := filepath.EvalSymlinks(file); err == nil && layout.IsPolicy(filepath.ToSlash(target)) {
		return true
	}
	config, _ := userconfig.ConfigDir() // without a home, there is nothing in it to protect
	state, _ := userconfig.StateDir()
	return layout.IsPolicy(filepath.ToSlash(file)+"/") || within(config, file) ||
		(within(state, file) && !within(filepath.Join(state, "workspaces"), file)) // a run's workspace is lent out for editing
}

func within(folder, file string) bool {
	rel, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(rel)
}

// guardCommand says why a shell command needs a person, or returns "".
func guardCommand(line, cwd string) string {
	for folder, command := range commandsFrom(cwd, line) {
		words := withoutWrappers(command.words)
		if verb := decidingVerb(words); verb != "" {
			return "`lingflow " + verb + "` is a person's decision, not an agent's."
		}
		for _, path := range append(command.outputs, writtenBy(words)...) {
			if file := shellPath(folder, path); isProtected(file) || isHostSettings(file) || (removes(words) && holdsOwnHooks(file)) {
				return policyIsPersons
			}
		}
		if script := innerScript(words, command.input); script != "" {
			if reason := guardCommand(script, folder); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func program(word string) string {
	name, _, _ := strings.Cut(filepath.Base(word), "@") // go run MODULE@VERSION
	return strings.TrimSuffix(name, ".exe")
}

func isOneOf(word, names string) bool { return slices.Contains(strings.Fields(names), word) }

const (
	shells   = "sh bash zsh dash ksh"
	removers = "rm rmdir mv tee touch truncate chmod unlink"
	copiers  = "cp ln install rsync"
)

// withoutWrappers returns the command that env, sudo, a loop and the like would run.
func withoutWrappers(words []string) []string {
	const wrappers = "env sudo doas time timeout nice nohup exec command xargs setsid stdbuf go if elif while until then else do ! {"
	if len(words) == 0 || (!isOneOf(program(words[0]), wrappers) && !strings.Contains(words[0], "=")) {
		return words
	}
	start := slices.IndexFunc(words, func(word string) bool {
		return !strings.Contains(word, "=") && isOneOf(program(word), "lingflow eval git sed perl grep rg echo "+shells+" "+removers+" "+copiers)
	})
	if start < 0 {
		return nil
	}
	return words[start:]
}

func operands(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
}

func decidingVerb(words []string) string {
	if len(words) < 2 || program(words[0]) != "lingflow" || slices.Contains(words, "--help") || slices.Contains(words, "-h") {
		return ""
	}
	raisesBudget := slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "--budget") || strings.HasPrefix(word, "--token-budget")
	})
	for index, word := range words[1:] {
		if isOneOf(word, "approve reject revise cancel uninstall") || (word == "resume" && raisesBudget) {
			return word
		}
		if !strings.HasPrefix(word, "-") && (!strings.HasPrefix(words[index], "-") || word == "check") { // another command, not a flag's value
			break
		}
	}
	return ""
}

func removes(words []string) bool {
	return len(words) > 1 && (program(words[0]) == "rm" || (program(words[0]) == "git" && words[1] == "rm"))
}

// writtenBy returns the files that a well-known program would change.
func writtenBy(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	name, paths := program(words[0]), operands(words)
	inPlace := slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "--in-place") || (strings.HasPrefix(word, "-") && strings.HasPrefix(strings.TrimLeft(word[1:], "Enpr"), "i"))
	})
	switch {
	case len(paths) == 0:
	case isOneOf(name, removers), isOneOf(name, "sed perl yq") && inPlace, name == "git" && isOneOf(paths[0], "rm mv checkout restore"):
		return paths
	case isOneOf(name, copiers):
		return paths[len(paths)-1:]
	}
	return nil
}

// innerScript returns what a shell or eval is given to run.
func innerScript(words []string, input string) string {
	switch {
	case len(words) == 0:
	case words[0] == "eval":
		return strings.Join(words[1:], " ")
	case isOneOf(program(words[0]), shells):
		return strings.Join(append(operands(words), input), "\n")
	}
	return ""
}
