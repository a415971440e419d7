package resolve

import (
	"context"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
)

// topicsOf returns the topics on which project-wide questions look for a language's files.
func topicsOf(language ir.Language) []string {
	return strings.Fields("method calls " + pick(language, "extends", "extends imports", "name", "extends class"))
}

// subjects lists what a file has to say on a topic, perhaps with repeats. at is
// present where an answer takes that node from the file without a look-up by name.
func subjects(source *project.Source, topic string, add func(subject string, at ir.Node)) {
	if isBundle(source.Path, source.Text().Source) {
		return
	}
	root, name := source.IR().Unwatched().Root(), func(subject string) { add(subject, ir.Node{}) }
	switch topic {
	case "name":
		folder := path.Dir(source.Path) + " "
		name(folder + "package " + root.Text())
		goNames(root, func(declared string) { name(folder + declared) })
	case "class":
		for class := range root.Children() {
			if class.Kind() == ir.Class {
				name(root.Text() + "." + class.Text())
			}
		}
	case "extends":
		for class := range root.Find(ir.Class) {
			for _, base := range baseNames(class) {
				add(base, class)
			}
		}
	case "method":
		for function := range root.Find(ir.Func) {
			if isMethod(function) {
				add(function.Text(), function)
			}
		}
	case "calls":
		for call := range root.Find(ir.Call) {
			name(lastName(call.Child(ir.Callee).Text()))
		}
		for node := range root.Find(ir.Import) {
			name(node.Child(ir.Key).Text())
		}
	case "imports":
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

// isBundle reports whether a file is minified JavaScript, which project-wide questions leave out.
func isBundle(file, source string) bool {
	const longestMeanLine = 250
	return layout.Language(file) == ir.JavaScript && (strings.Contains(path.Base(file), ".min.") || len(source) > longestMeanLine*(strings.Count(source, "\n")+4))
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
func subjectsOf(source *project.Source, topic string) string {
	return source.Note(topic, func() string {
		var list strings.Builder
		seen := map[string]bool{}
		subjects(source, topic, func(subject string, _ ir.Node) {
			if !seen[subject] {
				seen[subject] = true
				list.WriteString(subject)
				list.WriteByte(0)
			}
		})
		return list.String()
	})
}

// filesBy indexes the files of one language by the entries, each followed by a NUL, that list gives.
func (x *Index) filesBy(files []string, language ir.Language, list func(*project.Source) string) map[string][]string {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return layout.Language(file) != language })
	lists, _ := parallel.Map(context.Background(), files, func(file string) string { return list(x.project.Source(file)) }) // fails only when cancelled
	index := map[string][]string{}
	for at, entries := range lists {
		for entries != "" {
			var entry string
			if entry, entries, _ = strings.Cut(entries, "\x00"); index[entry] == nil {
				index[entry] = files[at : at+1 : at+1] // most have only one
			} else {
				index[entry] = append(index[entry], files[at])
			}
		}
	}
	return index
}

func (x *Index) filesBySubject(files []string, language ir.Language, topic string) map[string][]string {
	return x.filesBy(files, language, func(source *project.Source) string { return subjectsOf(source, topic) })
}

// ownFiles returns those that project-wide questions look at.
func (x *Index) ownFiles() []string {
	return memo(x, "own files", "", func() []string {
		all, _ := x.project.List() // the gate reports a tree that cannot be listed
		return slices.DeleteFunc(slices.Clone(all), layout.IsVendored)
	})
}

// declaring returns the files, in from's language, with a subject, for an asker
// that may read all of them. On a partial project that is only from's own.
func (x *Index) declaring(from ir.Node, topic, subject string) []*ir.File {
	files := x.holding(from, topic, subject)
	for _, file := range files {
		x.unbound(file).in(x).read(wholeFile, "")
	}
	return files
}

// holding is declaring for an asker that takes only the nodes that [subjects] gives, or records what else it reads.
func (x *Index) holding(from ir.Node, topic, subject string) []*ir.File {
	return x.nearestHolding(from, topic, subject, math.MaxInt)
}

// nearestHolding is holding for no more than the most files that are nearest to from's.
func (x *Index) nearestHolding(from ir.Node, topic, subject string, most int) []*ir.File {
	language := from.File().Language
	if x.project.Partial {
		return []*ir.File{from.File()}
	}
	paths := memo(x, topic, string(language), func() map[string][]string { return x.filesBySubject(x.ownFiles(), language, topic) })[subject]
	if len(paths) > most {
		own := from.File().Path
		paths = slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return commonPrefix(b, own) - commonPrefix(a, own) })[:most]
	}
	return x.filesWith(keyPremise(language, topic, subject), paths)
}

// nodesBy returns a file's nodes of a kind under each of their names. Nothing is recorded.
func (x *Index) nodesBy(file *ir.File, kind ir.Kind, names func(ir.Node) []string) map[string][]ir.Node {
	return memo(x, kind.String(), file.Path, func() map[string][]ir.Node {
		byName := map[string][]ir.Node{}
		for node := range file.Unwatched().Root().Find(kind) {
			for _, name := range names(node) {
				byName[name] = append(byName[name], file.Node(node.ID()))
			}
		}
		return byName
	})
}

// declaringClass returns the Java files with a top-level class. Only the files
// of its package are parsed, and so none for a library's.
func (x *Index) declaringClass(pkg, name string) []*ir.File {
	if x.project.Partial {
		return nil
	}
	index := memo(x, "class", pkg, func() map[string][]string {
		return x.filesBySubject(memo(x, "packages", "", func() map[string][]string {
			return x.filesBy(x.ownFiles(), ir.Java, func(source *project.Source) string {
				return source.Note("package", func() string { return javaPackage(source.Text().Source) + "\x00" })
			})
		})[pkg], ir.Java, "class")
	})
	return x.filesWith(keyPremise(ir.Java, "class", pkg+"."+name), index[pkg+"."+name])
}

// declaringIn returns the Go files of a folder that declare a name. On a partial
// project, only files whose text looks as if they do are parsed.
func (x *Index) declaringIn(from ir.Node, folder, name string) []*ir.File {
	subject := folder + " " + name
	scope, tests := folder, from.OK() && isGoTest(from.File().Path)
	if x.project.Partial {
		scope = subject + " " + strconv.FormatBool(tests)
	}
	return x.filesWith(keyPremise(ir.Go, "name", subject), memo(x, "name", scope, func() map[string][]string {
		files, _ := x.project.Dir(folder)
		if x.project.Partial {
			files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
				return !strings.HasSuffix(file, ".go") || (isGoTest(file) && !tests) || !mayDeclare(x.project.Source(file).Text().Source, name)
			})
		}
		return x.filesBySubject(files, ir.Go, "name")
	})[subject])
}

func (x *Index) filesWith(key Premise, paths []string) []*ir.File {
	x.journal.add(readingOf(0, key))
	files := make([]*ir.File, len(paths))
	for at, file := range paths {
		files[at] = x.open(file)
	}
	return files
}
