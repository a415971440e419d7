// Package java lowers Java to [ir].
package java

import (
	"fmt"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
)

type (
	lowerer = sitter.Lowerer
	node    = sitter.Node
)

var java = sync.OnceValue(func() *sitter.Grammar {
	return sitter.NewGrammar(grammar.Language(), declarationRules(), statementRules(), expressionRules(), typeRules())
})

// Parse lowers a Java file.
func Parse(path string, text *ir.Text) *ir.File {
	file := sitter.FrontEnd{Language: ir.Java, Grammars: []func() *sitter.Grammar{java}, Mask: mask, Misleading: falseCasts}.Parse(path, text)
	if at, found := hiddenCode(file); found && len(file.Errors) == 0 {
		message := fmt.Sprintf(`a \u escape ends a comment or a string at line %d, and the code behind it is not read`, file.LineOf(at.Start))
		file.Errors = []ir.SyntaxError{{Span: at, Message: message, Limit: true}}
	}
	return file
}
