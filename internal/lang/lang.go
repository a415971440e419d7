// Package lang turns source text into [ir], with one front end a language.
package lang

import "github.com/lingflow/lingflow/internal/ir"

// Parse lowers a file in a subject language. It always returns a file; what could
// not be understood, or is past a limit, is among its Errors.
func Parse(path string, language ir.Language, text *ir.Text) *ir.File {
	builder := ir.NewBuilder(path, language, text, 0)
	builder.Fail(ir.Span{}, "no front end for "+string(language))
	return builder.Finish()
}
