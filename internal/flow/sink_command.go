package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// programOf returns the data that chooses the program of a command without a shell.
// A caller may well name it; only request data may not.
func (m *machine) programOf(command *value) *value {
	var program *value
	for _, words := range command.objects {
		if first := words.find("0"); words.shape == list && first != nil && first.value != nil {
			program = join(program, first.value)
		} else if words.shape == list {
			program = join(program, words.rest.value)
		}
	}
	if isList(command) {
		command = join(cmp.Or(program, someConstant), &value{labels: command.labels, fixed: command.fixed})
	}
	return m.flat(command).keeping(func(l label) bool {
		return l.flags&asArgument == 0 && (l.datum.origin == model.Request || (m.language == ir.Java && l.flags&built != 0))
	})
}

var shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "cmd", "cmd.exe", "powershell", "powershell.exe", "pwsh"}

// evaluators are programs with the flag after which they take code.
var evaluators = []string{"python -c", "python3 -c", "node -e", "node -p", "node --eval", "perl -e", "ruby -e", "php -r"}

// checkShellScript reports the data that a program's arguments give to a shell as its script.
func (m *machine) checkShellScript(node ir.Node, sink *model.Sink, args []*value) {
	if sink.Class != model.Command || sink.Form != model.FormArgv {
		return
	}
	var words []*value
	for _, arg := range args {
		if all, known := items(arg); known {
			words = append(words, all...)
		} else if !isList(arg) {
			words = append(words, arg)
		} else {
			for _, f := range arg.objects[0].fields.entries {
				words = append(words, cmp.Or(f.item.value, someConstant))
			}
			words = append(words, cmp.Or(arg.objects[0].rest.value, someConstant))
		}
	}
	for at, word := range words {
		isFlag := strs.OneOf(strings.ToLower(word.text), "-c", "-lc", "-ec", "/c", "/k", "-command")
		isShell := at > 0 && (slices.Contains(shells, path.Base(words[at-1].text)) || !words[at-1].exact)
		evaluates := at > 0 && at+1 < len(words) && slices.Contains(evaluators, path.Base(words[at-1].text)+" "+word.text)
		if (isFlag && isShell) || evaluates {
			script := words[at+1:]
			if evaluates || (word.exact && word.text == "-c" && len(script) > 1 && script[0].exact) { // the rest are the script's $0 and $1
				script = script[:1]
			}
			m.reachSink(node, model.Command, m.flatAll(script))
			return
		}
	}
}

// commandOp returns Go's Cmd with its words in Args, to which a program may add before it runs them.
func (m *machine) commandOp(o operation) *value {
	command := &object{shape: opaque}
	words := slices.Clone(o.operands)
	for i, word := range words {
		if !word.exact { // it has been judged, and the command's output does not hold it
			words[i] = unknown
		}
	}
	m.store(command, "Args", m.newList(words...), true)
	return &value{objects: []*object{command}}
}
