package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// namesIn returns the names in a node, apart from those in the parts to skip.
func namesIn(root ir.Node, skip func(ir.Node) bool) []string {
	var names []string
	root.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Name, ir.Member, ir.Label, ir.Param, ir.TypeName:
			names = append(names, strings.Split(node.Text(), ".")...)
		case ir.String:
			if name := path.Base(node.Text()); isFileName(name) {
				names = append(names, name)
			}
		}
		return node == root || skip == nil || !skip(node)
	})
	return names
}

func isFileName(text string) bool {
	const longestExtension = len(".properties")
	return len(path.Ext(text)) > 1 && len(path.Ext(text)) <= longestExtension && !strings.ContainsAny(text, " \n:@")
}

func isFunctionBody(node ir.Node) bool { return isBlock(node) && node.Parent().Kind() == ir.Func }

func isBlock(node ir.Node) bool { return node.Kind() == ir.Block }

// blocksOf returns the outermost blocks within a statement, in the order of the source.
func blocksOf(statement ir.Node) []ir.Node {
	var blocks []ir.Node
	statement.Walk(func(node ir.Node) bool {
		if isBlock(node) {
			blocks = append(blocks, node)
		}
		return !isBlock(node)
	})
	slices.SortStableFunc(blocks, func(a, b ir.Node) int { return int(a.Span().Start) - int(b.Span().Start) })
	return blocks
}

// headOf returns a statement's text without that of its blocks.
func headOf(statement ir.Node) string { return sourceOf(statement, blocksOf(statement)) }

// sourceOf returns a node as it is written, to the end of its last line, without
// some blocks. The tree would not do: it reads === as ==, and *T as T.
func sourceOf(node ir.Node, without []ir.Node) string {
	file, span := node.File(), testmodel.Test{Node: node}.Span()
	var text strings.Builder
	for _, block := range without {
		text.WriteString(file.Source[span.Start:max(span.Start, block.Span().Start)])
		fmt.Fprint(&text, "\x00", block.First().OK()) // no coverage tells that an empty block ran
		span.Start = max(span.Start, block.Span().End)
	}
	if span.Start < span.End {
		text.WriteString(file.Source[span.Start:max(span.End, file.LineSpan(file.LineOf(span.End-1)).End)])
	}
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\r", "")
}

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
