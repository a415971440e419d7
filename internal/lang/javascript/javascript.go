// Package javascript lowers JavaScript, TypeScript and their JSX to [ir].
package javascript

import (
	"path"
	"sync"
	"unsafe"

	jsgrammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	tsgrammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
	"github.com/lingflow/lingflow/internal/strs"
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
	frontEnd := sitter.FrontEnd{Language: ir.JavaScript, Mask: mask, Misleading: misleading}
	switch extension := path.Ext(file); {
	case strs.OneOf(extension, ".ts", ".mts", ".cts", ".vue", ".svelte"):
		frontEnd.Grammars = append(frontEnd.Grammars, typescript)
	case extension == ".tsx":
		frontEnd.Grammars = append(frontEnd.Grammars, tsx)
	case strs.Contains(text.Source, "@flow", "@noflow"):
		frontEnd.Grammars = append(frontEnd.Grammars, javascript, tsx, typescript)
	default:
		frontEnd.Grammars, frontEnd.Misleading = append(frontEnd.Grammars, javascript), nil
	}
	return frontEnd.Parse(file, text)
}
