package resolve

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// topic is a kind of project-wide search. A file's subjects on a topic are the
// names under which that search finds it.
type topic string

const (
	methodTopic  topic = "method"  // the methods that it defines
	callsTopic   topic = "calls"   // the names that it calls or imports
	listensTopic topic = "listens" // the classes of message that its functions listen for
	extendsTopic topic = "extends" // its classes' supertypes
	importsTopic topic = "imports" // JavaScript: the last word of each module that it imports
	goNameTopic  topic = "name"    // Go: its folder, with each name that it declares
	classTopic   topic = "class"   // Java: its top-level classes
)

// topicsOf returns the topics on which a language's files are searched for.
func topicsOf(language ir.Language) []topic {
	return append(pick(language, []topic{extendsTopic}, []topic{extendsTopic, importsTopic}, []topic{goNameTopic}, []topic{extendsTopic, classTopic}), methodTopic, callsTopic, listensTopic)
}

// subjects lists what a file has to say on a topic, perhaps with repeats. at is
// present where an answer takes that node from the file without a look-up by name.
func subjects(source *project.Source, on topic, add func(subject string, at ir.Node)) {
	if source.Minified() {
		return
	}
	root, name := source.IR().Unwatched().Root(), func(subject string) { add(subject, ir.Node{}) }
	switch on {
	case goNameTopic:
		folder := path.Dir(source.Path) + " "
		name(folder + "package " + root.Text())
		goNames(root, func(declared string) { name(folder + declared) })
	case classTopic:
		for class := range root.Children() {
			if class.Kind() == ir.Class {
				name(root.Text() + "." + class.Text())
			}
		}
	case extendsTopic:
		basesOf := baseNames(root.File())
		for class := range root.Find(ir.Class) {
			for _, base := range basesOf(class) {
				add(base, class)
			}
		}
	case methodTopic:
		for function := range root.Find(ir.Func) {
			if function.IsMethod() {
				add(function.Text(), function)
			}
		}
	case listensTopic:
		for function := range root.Find(ir.Func) {
			if message := messageOf(function); message != "" {
				name(message)
			}
		}
	case callsTopic:
		for call := range root.Find(ir.Call) {
			name(call.SimpleName())
		}
		for node := range root.Find(ir.Import) {
			name(node.Child(ir.Key).Text())
		}
	case importsTopic:
		for node := range root.Find(ir.Import) {
			name(moduleStem(node.Text()))
		}
		for call := range root.Find(ir.Call) {
			if call.Child(ir.Callee).Text() == "require" {
				name(moduleStem(call.Child(ir.Arg).Text()))
			}
		}
	}
}

func goNames(root ir.Node, add func(string)) {
	root.Walk(func(node ir.Node) bool {
		if node.Role() == ir.Value || node.Role() == ir.Type || node.Kind() == ir.Imports {
			return false
		}
		switch node.Kind() {
		case ir.Func, ir.Class:
			if node.Child(ir.Receiver).OK() {
				add(methodName(node))
			} else {
				add(node.Text())
			}
			return false
		case ir.Name:
			add(node.Text())
		}
		return true
	})
}

// subjectsOf returns a file's subjects, each followed by a NUL. A file that has
// them among its notes is not parsed.
func subjectsOf(source *project.Source, on topic) string {
	return source.Note(string(on), func() string {
		var list strings.Builder
		seen := map[string]bool{}
		subjects(source, on, func(subject string, _ ir.Node) {
			if !seen[subject] {
				seen[subject] = true
				list.WriteString(subject)
				list.WriteByte(0)
			}
		})
		return list.String()
	})
}
