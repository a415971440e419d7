package proof

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/lingflow/lingflow/internal/ir"
)

// witness is a folder that a statement, added to the copy, makes whenever it runs.
// It ties an effect to one place. With a file in its way the statement throws, which
// cuts the code behind it off.
type witness string

// take reports whether the statement has run since the last call. It leaves a cut in place.
func (w witness) take() bool { return w != "" && syscall.Rmdir(string(w)) == nil }

func (w witness) cut() error {
	w.take()
	return plant(string(w), "")
}

// witnessStatements make the folder %[1]q. The drivers define lingflowMark.
var witnessStatements = map[ir.Language]string{
	ir.Python:     `__import__("os").makedirs(%[1]q, exist_ok=True)`,
	ir.JavaScript: `Reflect.get(globalThis, "lingflowMark")?.(%[1]q)`,
	ir.Go:         `lingflowMark(%[1]q)`,
	ir.Java:       `if (!new java.io.File(%[1]q).mkdir() && !new java.io.File(%[1]q).isDirectory()) throw new IllegalStateException()`,
}

const goWitness = `package %s

import lingflowOS "os"

func lingflowMark(folder string) {
	if err := lingflowOS.MkdirAll(folder, 0o755); err != nil {
		panic(err)
	}
}
`

func (w *workspace) addWitnesses(targets []*target) (err error) {
	edits := map[*ir.File][]ir.Edit{}
	witnesses := map[ir.Node]witness{}
	before := func(node ir.Node) witness {
		statement := statementOf(node)
		if statement.OK() && witnesses[statement] == "" {
			witnesses[statement] = witness(w.unusedPath())
			edits[node.File()] = append(edits[node.File()], witnessEdits(statement, witnesses[statement])...)
		}
		return witnesses[statement]
	}
	for _, t := range targets {
		t.entered, t.reached = before(t.function.Child(ir.Body).Child(ir.Item)), before(t.sink)
		for _, rival := range slices.Concat(t.rivals, t.peers) {
			rival.reached = before(rival.sink)
		}
	}
	for file, inserts := range edits {
		text, faulty := file.Apply(inserts)
		if err = errors.Join(err, faulty, w.write(file.Path, text)); file.Language == ir.Go {
			err = errors.Join(err, w.write(path.Join(path.Dir(file.Path), "lingflow_witness.go"), fmt.Sprintf(goWitness, file.Root().Text())))
		}
	}
	return err
}

// statementOf returns the innermost statement around a node that another may be put before.
func statementOf(node ir.Node) ir.Node {
	for ; node.OK(); node = node.Parent() {
		block := node.Parent()
		switch language := node.File().Language; {
		case block.Kind() != ir.Block || block.Role() == ir.Init || block.Role() == ir.Post:
		case node.Has(ir.Implicit):
			if language == ir.JavaScript && node.Kind() == ir.Return {
				return node
			}
		case language == ir.Python:
			if strings.TrimSpace(node.Lead()) == "" && !strings.HasPrefix(node.Source(), "elif") {
				return node
			}
		case strings.HasPrefix(block.Source(), "{") || (block.Parent().Kind() == ir.Case && language != ir.Java):
			return node
		}
	}
	return node
}

// startOf returns where a statement starts. Each name of "const a = 1, b = 2" or of Go's "var (…)"
// is a statement of its own, and starts at their shared keyword.
func startOf(statement ir.Node) uint32 {
	file, start := statement.File(), statement.Span().Start
	if statement.Kind() != ir.Assign || !statement.Has(ir.Declares) || (file.Language == ir.Go && strings.Contains(statement.Source(), ":=")) {
		return start
	}
	// The keyword is in the nearest gap between statements that has one, unless the statement opens with it.
	keyword := keywordPattern()
	if at := keyword.FindStringIndex(statement.Source()); file.Language == ir.Java || (at != nil && at[0] == 0) {
		return start
	}
	gap := statement.Parent().Span().Start
	for sibling := range statement.Parent().Children() {
		if all := keyword.FindAllStringIndex(file.Source[min(gap, sibling.Span().Start):sibling.Span().Start], -1); all != nil {
			start = gap + uint32(all[len(all)-1][0])
		}
		if gap = sibling.Span().End; sibling == statement {
			break
		}
	}
	return start
}

var keywordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:const|let|var)\b`) })

func witnessEdits(statement ir.Node, w witness) []ir.Edit {
	language, span := statement.File().Language, statement.Span()
	text := fmt.Sprintf(witnessStatements[language], string(w))
	insert := func(at uint32, text string) ir.Edit { return ir.Edit{Span: ir.Span{Start: at, End: at}, Text: text} }
	switch {
	case language == ir.Python:
		return []ir.Edit{insert(span.Start, text+"\n"+statement.Lead())}
	case statement.Has(ir.Implicit): // an arrow function's expression
		return []ir.Edit{insert(span.Start, "("+text+", "), insert(span.End, ")")}
	}
	return []ir.Edit{insert(startOf(statement), text+"; ")}
}
