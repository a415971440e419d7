package checktest

import (
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
)

// Edit returns files after one random edit. Most edits leave valid code.
func Edit(random *rand.Rand, files map[string]string) map[string]string {
	paths := slices.Sorted(maps.Keys(files))
	e := editor{random, maps.Clone(files), pick(random, paths), pick(random, paths)}
	switch random.IntN(16) {
	case 0:
		if len(paths) > 2 {
			delete(e.files, e.path)
		}
	case 1:
		e.files[e.newPath(pick(random, paths))] = e.files[e.path]
	case 2:
		delete(e.files, e.path)
		e.files[e.newPath(pick(random, paths))] = files[e.path]
	case 3:
		e.files[e.path] = "\n" + e.files[e.path]
	default:
		e.editCode()
	}
	return e.files
}

type editor struct {
	random *rand.Rand
	files  map[string]string
	// path is the file to edit, and other one to borrow names and code from.
	path, other string
}

func pick[T any](random *rand.Rand, items []T) (item T) {
	if len(items) == 0 {
		return item
	}
	return items[random.IntN(len(items))]
}

// newPath returns one that may shadow another module, or open a new folder.
func (e editor) newPath(beside string) string {
	stem, _, _ := strings.Cut(path.Base(e.other), ".")
	name := pick(e.random, []string{stem, "index", "__init__", "os"}) + path.Ext(e.path)
	return path.Join(path.Dir(beside), pick(e.random, []string{"", "", "lib"}), name)
}

func (e editor) editCode() {
	if layout.Language(e.other) != layout.Language(e.path) || e.random.IntN(2) == 0 {
		e.other = e.path
	}
	isItem := func(n ir.Node) bool { return n.Role() == ir.Item || n.Kind() == ir.Param }
	isNamed := func(n ir.Node) bool { return n.Text() != "" && n.Kind() != ir.String && n.Kind() != ir.Binary }
	switch text := e.files[e.path]; e.random.IntN(6) {
	case 0: // remove a statement, a definition or a parameter
		e.replace(e.node(e.path, isItem), "")
	case 1: // add one
		at, added := e.node(e.path, isItem), e.node(e.other, isItem)
		before := text[:at.Span().Start]
		e.replace(at, added.Source()+"\n"+before[len(strings.TrimRight(before, " \t")):]+at.Source())
	case 2: // put another of its kind in a node's place
		at := e.node(e.path, func(ir.Node) bool { return true })
		e.replace(at, e.node(e.other, func(n ir.Node) bool { return n.Kind() == at.Kind() }).Source())
	case 3: // rename a definition, perhaps to shadow another
		at := e.node(e.path, func(n ir.Node) bool { return n.Kind() == ir.Func || n.Kind() == ir.Class || n.Role() == ir.Target })
		e.replace(at, strings.Replace(at.Source(), at.Text(), e.node(e.other, isNamed).Text(), 1))
	case 4: // change a use
		at := e.node(e.path, isNamed)
		e.replace(at, strings.Replace(at.Source(), at.Text(), e.node(e.other, isNamed).Text(), 1))
	case 5: // make a value constant
		e.replace(e.node(e.path, func(n ir.Node) bool { return n.Role() == ir.Value || n.Role() == ir.Arg }), `"fixed"`)
	}
}

func (e editor) node(file string, fits func(ir.Node) bool) ir.Node {
	var nodes []ir.Node
	if language := layout.Language(file); language != "" {
		lang.Parse(file, language, ir.NewText(e.files[file])).Root().Walk(func(node ir.Node) bool {
			if node.Kind() != ir.Module && fits(node) {
				nodes = append(nodes, node)
			}
			return true
		})
	}
	return pick(e.random, nodes)
}

// replace cuts a file that is not code in half.
func (e editor) replace(node ir.Node, text string) {
	old, span := e.files[e.path], node.Span()
	if !node.OK() {
		span = ir.Span{Start: uint32(len(old) / 2), End: uint32(len(old))}
	}
	e.files[e.path] = old[:span.Start] + text + old[span.End:]
}
