// Package python lowers Python 3 to [ir].
package python

import (
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
)

type (
	lowerer = sitter.Lowerer
	node    = sitter.Node
)

var python = sync.OnceValue(func() *sitter.Grammar {
	return sitter.NewGrammar(grammar.Language(), statementRules(), definitionRules(), expressionRules(), patternRules())
})

// Parse lowers a Python file.
func Parse(path string, text *ir.Text) *ir.File {
	return sitter.FrontEnd{Language: ir.Python, Grammars: []func() *sitter.Grammar{python}, Mask: mask}.Parse(path, text)
}
