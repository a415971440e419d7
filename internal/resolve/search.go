package resolve

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
)

// holding returns the files, in from's language, that have a subject on a topic; on a
// partial project, only from's own. The caller may take the nodes that [subjects] gives,
// and must record whatever else it reads.
func (x *Index) holding(from ir.Node, on topic, subject string) []*ir.File {
	return x.nearestHolding(from, on, subject, math.MaxInt)
}

// nearestHolding is holding for no more than the most files that are nearest to from's.
func (x *Index) nearestHolding(from ir.Node, on topic, subject string, most int) []*ir.File {
	language := from.File().Language
	if x.project.Partial {
		return []*ir.File{from.File()}
	}
	paths := memo(x, string(on), string(language), func() map[string][]string { return x.filesBySubject(x.ownFiles(), language, on) })[subject]
	if len(paths) > most {
		own := from.File().Path
		paths = slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return commonPrefix(b, own) - commonPrefix(a, own) })[:most]
	}
	return x.filesWith(searchPremise(language, on, subject), paths)
}

// declaringClass returns the Java files with a top-level class. Only the files
// of its package are parsed, and so none for a library's.
func (x *Index) declaringClass(pkg, name string) []*ir.File {
	if x.project.Partial {
		return nil
	}
	index := memo(x, string(classTopic), pkg, func() map[string][]string {
		return x.filesBySubject(memo(x, "packages", "", func() map[string][]string {
			return x.filesBy(x.ownFiles(), ir.Java, func(source *project.Source) string {
				return source.Note("package", func() string { return javaPackage(source.Text().Source) + "\x00" })
			})
		})[pkg], ir.Java, classTopic)
	})
	return x.filesWith(searchPremise(ir.Java, classTopic, pkg+"."+name), index[pkg+"."+name])
}

// declaringIn returns the Go files of a folder that declare a name. On a partial
// project, only files whose text looks as if they do are parsed.
func (x *Index) declaringIn(from ir.Node, folder, name string) []*ir.File {
	subject := folder + " " + name
	scope, tests := folder, from.OK() && isGoTest(from.File().Path)
	if x.project.Partial {
		scope = subject + " " + strconv.FormatBool(tests)
	}
	return x.filesWith(searchPremise(ir.Go, goNameTopic, subject), memo(x, string(goNameTopic), scope, func() map[string][]string {
		files, _ := x.project.Dir(folder)
		if x.project.Partial {
			files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
				return !strings.HasSuffix(file, ".go") || (isGoTest(file) && !tests) || !mayDeclare(x.project.Source(file).Text().Source, name)
			})
		}
		return x.filesBySubject(files, ir.Go, goNameTopic)
	})[subject])
}

func (x *Index) filesWith(key Premise, paths []string) []*ir.File {
	x.recorder.add(readingOf(0, key))
	files := make([]*ir.File, len(paths))
	for at, file := range paths {
		files[at] = x.open(file)
	}
	return files
}

func (x *Index) filesBySubject(files []string, language ir.Language, on topic) map[string][]string {
	return x.filesBy(files, language, func(source *project.Source) string { return subjectsOf(source, on) })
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

// ownFiles returns those that project-wide questions look at.
func (x *Index) ownFiles() []string {
	return memo(x, "own files", "", func() []string {
		all, _ := x.project.List() // the gate reports a tree that cannot be listed
		return slices.DeleteFunc(slices.Clone(all), layout.IsVendored)
	})
}

// nodesBy returns a file's nodes of a kind under each of their names. Nothing is recorded.
func (x *Index) nodesBy(file *ir.File, kind ir.Kind, names func(ir.Node) []string) map[string][]ir.Node {
	return memo(x, kind.String(), x.nodeKey(file.Root()), func() map[string][]ir.Node {
		byName := map[string][]ir.Node{}
		for node := range file.Unwatched().Root().Find(kind) {
			for _, name := range names(node) {
				byName[name] = append(byName[name], file.Node(node.ID()))
			}
		}
		return byName
	})
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
