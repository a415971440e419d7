package resolve

import (
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
)

// keyMark opens every key, and no path.
const keyMark = "/"

func key(language ir.Language, topic, subject string) string {
	return keyMark + string(language) + " " + topic + " " + subject
}

// IsKey tells a key from a path among [Index.Dependencies].
func IsKey(dependency string) bool { return strings.HasPrefix(dependency, keyMark) }

// Dependencies returns, sorted, what the questions asked so far about a file's code
// consulted: paths, missing ones included, and keys. An answer holds until a path in
// the transitive closure is changed, added or removed, or a key in it is gained or
// lost by some file. A file's list also grows when other files ask about its code.
func (x *Index) Dependencies(file string) []string {
	found, known := x.byPath.Load(file)
	if !known {
		return nil
	}
	u := found.(*unit)
	u.consultedMu.Lock()
	defer u.consultedMu.Unlock()
	return slices.Sorted(maps.Keys(u.consulted))
}

// Dependents returns the paths of the files that may have Dependencies, in no order.
func (x *Index) Dependents() []string {
	var files []string
	for file := range x.byPath.Range {
		files = append(files, file.(string))
	}
	return files
}

// Declares returns, sorted, the keys under which project-wide questions find a file.
func Declares(file *ir.File) []string {
	if isBundle(file.Path, file.Source) {
		return nil
	}
	keys := map[string]struct{}{}
	for _, topic := range []string{"name", "class", "extends", "method", "calls", "imports"} {
		subjects(file, topic, func(subject string) { keys[key(file.Language, topic, subject)] = struct{}{} })
	}
	if !isStatic(file.Root()) {
		for _, folder := range upwards(path.Dir(file.Path)) {
			keys[key(file.Language, "folder", folder)] = struct{}{}
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// isBundle reports whether a file is minified JavaScript, which project-wide questions leave out.
func isBundle(file, source string) bool {
	const longestMeanLine = 250
	return layout.Language(file) == ir.JavaScript && (strings.Contains(path.Base(file), ".min.") || len(source) > longestMeanLine*(strings.Count(source, "\n")+4))
}

// Seed gives the stored [Declares] of unchanged files by path, so that project-wide
// questions need not parse them. Call it before the first question.
func (x *Index) Seed(keys map[string][]string) { x.seeds = keys }

// subjects lists what a file has to say on a topic, perhaps with repeats.
func subjects(file *ir.File, topic string, add func(string)) {
	root := file.Root()
	switch {
	case topic == "name" && file.Language == ir.Go:
		folder := path.Dir(file.Path) + " "
		add(folder + "package " + root.Text())
		goNames(root, func(name string) { add(folder + name) })
	case topic == "class" && file.Language == ir.Java:
		for class := range root.Children() {
			if class.Kind() == ir.Class {
				add(root.Text() + "." + class.Text())
			}
		}
	case topic == "extends" && file.Language != ir.Go:
		for class := range root.Find(ir.Class) {
			for _, name := range baseNames(class) {
				add(name)
			}
		}
	case topic == "method":
		for function := range root.Find(ir.Func) {
			if isMethod(function) {
				add(function.Text())
			}
		}
	case topic == "calls":
		for call := range root.Find(ir.Call) {
			add(lastName(call.Child(ir.Callee).Text()))
		}
		for node := range root.Find(ir.Import) {
			add(node.Child(ir.Key).Text())
		}
	case topic == "imports" && file.Language == ir.JavaScript:
		for node := range root.Find(ir.Import) {
			add(moduleStem(node.Text()))
		}
		for call := range root.Find(ir.Call) {
			if call.Child(ir.Callee).Text() == "require" {
				add(moduleStem(call.Child(ir.Arg).Text()))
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

// filesBySubject indexes files of one language on a topic.
func (x *Index) filesBySubject(files []string, language ir.Language, topic string) map[string][]string {
	prefix := key(language, topic, "")
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return layout.Language(file) != language })
	lists, _ := parallel.Map(context.Background(), files, func(file string) (list []string) { // fails only when cancelled
		stored, seeded := x.seeds[file]
		if !seeded {
			if source := x.project.Source(file); !isBundle(file, source.Text().Source) {
				subjects(source.IR(), topic, func(subject string) { list = append(list, subject) })
			}
			return list
		}
		at, _ := slices.BinarySearch(stored, prefix)
		for ; at < len(stored) && strings.HasPrefix(stored[at], prefix); at++ {
			list = append(list, stored[at][len(prefix):])
		}
		return list
	})
	index := map[string][]string{}
	for at, list := range lists {
		for _, subject := range list {
			if have := index[subject]; len(have) == 0 || have[len(have)-1] != files[at] {
				index[subject] = append(have, files[at])
			}
		}
	}
	return index
}

// declaring returns the files, in from's language, with a key. On a partial project that is only from's own.
func (x *Index) declaring(from ir.Node, topic, subject string) []*ir.File {
	language := from.File().Language
	if x.project.Partial {
		if topic == "class" {
			return nil
		}
		return []*ir.File{from.File()}
	}
	x.consult(from, key(language, topic, subject))
	return x.files(from, fact(x, topic, string(language), func() map[string][]string {
		all, _ := x.project.List() // the gate reports a tree that cannot be listed
		return x.filesBySubject(slices.DeleteFunc(slices.Clone(all), layout.IsVendored), language, topic)
	})[subject])
}

// declaringIn returns the Go files of a folder that declare a name. On a partial
// project, only files whose text looks as if they do are parsed.
func (x *Index) declaringIn(from ir.Node, folder, name string) []*ir.File {
	subject := folder + " " + name
	x.consult(from, key(ir.Go, "name", subject))
	scope, tests := folder, from.OK() && isGoTest(from.File().Path)
	if x.project.Partial {
		scope = subject + " " + strconv.FormatBool(tests)
	}
	return x.files(from, fact(x, "name", scope, func() map[string][]string {
		files, _ := x.project.Dir(folder)
		if x.project.Partial {
			files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
				return !strings.HasSuffix(file, ".go") || (isGoTest(file) && !tests) || !mayDeclare(x.project.Source(file).Text().Source, name)
			})
		}
		return x.filesBySubject(files, ir.Go, "name")
	})[subject])
}

func (x *Index) files(from ir.Node, paths []string) []*ir.File {
	files := make([]*ir.File, len(paths))
	for at, file := range paths {
		x.consult(from, file)
		files[at] = x.project.Source(file).IR()
	}
	return files
}

// Consult returns another file for a check on the code at from, and records the
// dependency. It is nil if there is no such file.
func (x *Index) Consult(from ir.Node, file string) *project.Source {
	if !x.has(from, file) {
		return nil
	}
	return x.project.Source(file)
}

// file returns the source file at a path, if there is one in from's language.
func (x *Index) file(from ir.Node, file string) *ir.File {
	if language := layout.Language(file); language == "" || (from.OK() && language != from.File().Language) || !x.has(from, file) {
		return nil
	}
	return x.project.Source(file).IR()
}

func (x *Index) has(from ir.Node, file string) bool {
	if strings.HasPrefix(file, "../") || path.IsAbs(file) {
		return false
	}
	x.consult(from, file)
	return fact(x, "exists", file, func() bool { return x.project.Has(file) })
}

// parsed reads a configuration file once. It is the zero value if the file is missing.
func parsed[T any](x *Index, from ir.Node, file string, parse func(text string) T) (read T) {
	if !x.has(from, file) {
		return read
	}
	return fact(x, "parsed", file, func() T { return parse(x.project.Source(file).Text().Source) })
}

func (x *Index) consultFile(from ir.Node, file *ir.File) {
	if file != nil && file != from.File() {
		x.consult(from, file.Path)
	}
}

func (x *Index) consult(from ir.Node, dependency string) {
	if !from.OK() || from.File().Path == dependency {
		return
	}
	u := x.unbound(from.File())
	u.consultedMu.Lock()
	u.consulted[dependency] = struct{}{}
	u.consultedMu.Unlock()
}
