// Package javascript lowers JavaScript, TypeScript and their JSX to [ir].
package javascript

import (
	"path"
	"strings"
	"sync"
	"unsafe"

	jsgrammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	tsgrammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
)

type (
	lowerer = sitter.Lowerer
	node    = sitter.Node
)

var (
	javascript = sync.OnceValue(func() *sitter.Grammar { return grammar(jsgrammar.Language()) })
	typescript = sync.OnceValue(func() *sitter.Grammar { return grammar(tsgrammar.LanguageTypescript()) })
	tsx        = sync.OnceValue(func() *sitter.Grammar { return grammar(tsgrammar.LanguageTSX()) })
)

func grammar(language unsafe.Pointer) *sitter.Grammar {
	return sitter.NewGrammar(language, statementRules(), moduleRules(), definitionRules(), expressionRules(), jsxRules(), typeRules())
}

// Parse lowers a file in the dialect that its extension names.
func Parse(file string, text *ir.Text) *ir.File {
	frontEnd := sitter.FrontEnd{Language: ir.JavaScript, Mask: mask}
	switch extension := path.Ext(file); {
	case extension == ".ts" || extension == ".mts" || extension == ".cts" || extension == ".vue" || extension == ".svelte":
		frontEnd.Grammars = append(frontEnd.Grammars, typescript)
	case extension == ".tsx":
		frontEnd.Grammars = append(frontEnd.Grammars, tsx)
	case strings.Contains(text.Source, "@flow") || strings.Contains(text.Source, "@noflow"):
		frontEnd.Grammars = append(frontEnd.Grammars, javascript, tsx, typescript)
	default:
		frontEnd.Grammars = append(frontEnd.Grammars, javascript)
	}
	return frontEnd.Parse(file, text)
}
