package redact

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// syntax is how a kind of file writes its values.
type syntax uint8

const (
	prose      syntax = iota // logs and documents: anything may stand in them
	parsedCode               // a subject language: values are quoted, and the check has a parser
	otherCode                // other languages, JSON and XML
	settings                 // name = value or name: value, to the end of the line
	shell                    // NAME=value, to the next space
	spaced                   // name value
)

func syntaxOf(file string) syntax {
	const (
		settingsFiles strs.List = ".yaml .yml .ini .cfg .cnf .properties .env .npmrc .pypirc .s3cfg .boto .gemrc .my.cnf .service credentials"
		shellFiles    strs.List = ".sh .bash .zsh .envrc .bashrc .zshrc .profile .bash_profile .bat .cmd .mk makefile procfile"
		spacedFiles   strs.List = "netrc .conf dockerfile containerfile .yarnrc .msmtprc"
		proseFiles    strs.List = ".md .mdx .markdown .rst .txt .adoc .log"
	)
	base := strs.LowerASCII(path.Base(file))
	switch {
	case layout.Language(file) != "":
		return parsedCode
	case file == "" || proseFiles.HasSuffixOf(base):
		return prose
	case spacedFiles.HasSuffixOf(base) || strings.HasPrefix(base, "dockerfile"):
		return spaced
	case settingsFiles.HasSuffixOf(base) || strings.HasPrefix(base, ".env"):
		return settings
	case shellFiles.HasSuffixOf(base):
		return shell
	}
	return otherCode
}

// isCode reports whether a bare word is a variable, not a value.
func (s syntax) isCode() bool { return s == parsedCode || s == otherCode }
