// Package lang turns source text into [ir], with one front end a language.
//
// [Parse] hands a file to its front end: golang, on the standard library's parser, or
// python, javascript and java, which are tables of rules for package sitter. Code that is
// embedded in a page is cut out by [Scripts] (page.go) and [Scriptlets] (jsp.go).
package lang

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/golang"
	"github.com/lingflow/lingflow/internal/lang/java"
	"github.com/lingflow/lingflow/internal/lang/javascript"
	"github.com/lingflow/lingflow/internal/lang/python"
)

// MaxSize is the size in bytes of the largest file that is parsed.
const MaxSize = 16 << 20

// Parse lowers a file in a subject language. It always returns a file; what could
// not be understood, or is past a limit, is among its Errors.
func Parse(path string, language ir.Language, text *ir.Text) *ir.File {
	if len(text.Source) > MaxSize {
		return ir.Refused(path, language, text, ir.SyntaxError{Limit: true, Message: fmt.Sprintf("larger than the limit of %d MiB", MaxSize>>20)})
	}
	switch language {
	case ir.Python:
		return python.Parse(path, text)
	case ir.JavaScript:
		return javascript.Parse(path, text)
	case ir.Go:
		return golang.Parse(path, text)
	case ir.Java:
		return java.Parse(path, text)
	}
	return ir.Refused(path, language, text, ir.SyntaxError{Message: "no front end for " + string(language)})
}
