package hook

import (
	"iter"
	"os"
	"strings"
)

// simpleCommand is one program's part of a shell command line.
type simpleCommand struct {
	words []string
	// outputs are the targets of redirections, and input is a here-document.
	outputs []string
	input   string
}

// shellReader knows enough of the shell to tell a command from a quoted mention
// of one. It expands nothing.
type shellReader struct {
	rest     string
	commands []*simpleCommand
	current  *simpleCommand
	// documents are the here-documents that start on the next line.
	documents []hereDocument
}

type hereDocument struct {
	end     string
	command *simpleCommand
}

func splitShell(line string) []*simpleCommand {
	r := shellReader{rest: line}
	r.startCommand()
	for r.rest != "" {
		switch c := r.rest[0]; {
		case r.skip(" "), r.skip("\t"), r.skip("\r"), r.skip("\\\n"):
		case r.skip("\n"):
			r.readDocuments()
			r.startCommand()
		case c == '#':
			comment, _, _ := strings.Cut(r.rest, "\n")
			r.skip(comment)
		case r.skip("<<<"):
			r.current.input = r.word()
		case r.skip("<<-"), r.skip("<<"):
			r.documents = append(r.documents, hereDocument{r.word(), r.current})
		case r.skip(">&1"), r.skip(">&2"): // no file
		case r.skip(">>"), r.skip(">|"), r.skip(">&"), r.skip(">"):
			r.current.outputs = append(r.current.outputs, r.word())
		case r.skip("<"):
			r.word()
		case strings.IndexByte(separators, c) >= 0:
			r.rest = r.rest[1:]
			r.startCommand()
		default:
			r.current.words = append(r.current.words, r.word())
		}
	}
	return r.commands
}

// commandsFrom yields a line's commands, each with the folder that it runs in.
func commandsFrom(folder, line string) iter.Seq2[string, *simpleCommand] {
	return func(yield func(string, *simpleCommand) bool) {
		for _, command := range splitShell(line) {
			if !yield(folder, command) {
				return
			}
			if words := command.words; len(words) > 1 && isOneOf(words[0], "cd pushd") {
				folder = shellPath(folder, words[len(words)-1])
			}
		}
	}
}

// shellPath returns the file that a word names, which may start at the home folder.
func shellPath(folder, word string) string {
	if first, rest, _ := strings.Cut(word, "/"); isOneOf(first, "~ $HOME ${HOME}") {
		home, _ := os.UserHomeDir() // without one, the shell too starts at the root
		word = home + "/" + rest
	}
	return pathFrom(folder, word)
}

const separators = ";&|()`"

func (r *shellReader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *shellReader) startCommand() {
	r.current = &simpleCommand{}
	r.commands = append(r.commands, r.current)
}

func (r *shellReader) word() string {
	r.rest = strings.TrimLeft(r.rest, " \t")
	var word strings.Builder
	for r.rest != "" && strings.IndexByte(" \t\r\n<>"+separators, r.rest[0]) < 0 {
		var part string
		switch {
		case r.skip("'"):
			part, r.rest, _ = strings.Cut(r.rest, "'")
		case r.skip(`"`):
			part = r.doubleQuoted()
		default:
			part = r.character()
		}
		word.WriteString(part)
	}
	return word.String()
}

// character takes one byte, escaped or not.
func (r *shellReader) character() (taken string) {
	if len(r.rest) > 1 {
		r.skip(`\`)
	}
	taken, r.rest = r.rest[:1], r.rest[1:]
	return taken
}

func (r *shellReader) doubleQuoted() string {
	var text strings.Builder
	for r.rest != "" && !r.skip(`"`) {
		if r.skip("$(") {
			var inner string
			inner, r.rest, _ = strings.Cut(r.rest, ")")
			r.commands = append(r.commands, splitShell(inner)...)
		} else {
			text.WriteString(r.character())
		}
	}
	return text.String()
}

func (r *shellReader) readDocuments() {
	for _, document := range r.documents {
		var body strings.Builder
		for line := range strings.Lines(r.rest) {
			if r.rest = r.rest[len(line):]; strings.TrimSpace(line) == document.end {
				break
			}
			body.WriteString(line)
		}
		document.command.input = body.String()
	}
	r.documents = nil
}
