// Package sitter is what the front ends built on tree-sitter share: parsing under
// limits, syntax errors, and the rules that lower one grammar's tree to [ir].
//
// A language is a [Grammar], which has a [Rule] for each type of [Node]. Most rules
// are a [Shape] of ready-made parts (rules.go); the others drive a [Lowerer] by hand
// (lower.go). [FrontEnd.Parse] (frontend.go) parses a file, masks what the grammar lacks
// and parses again (mask.go), and words any error that is left (fault.go). Parsing itself is
// one call into C (tree.go, shim.c), which returns the tree as a flat array.
package sitter

import (
	"strings"
	"sync"
	"unsafe"

	treesitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/lingflow/lingflow/internal/ir"
)

// Rule lowers a node, in a role, to any number of ir nodes.
type Rule func(l *Lowerer, n Node, role ir.Role)

// Rules holds the rule for each type of named node. A key may list several types,
// apart by spaces. A type with no rule becomes [ir.Other].
type Rules map[string]Rule

// Grammar is a tree-sitter language with its rules.
type Grammar struct {
	language unsafe.Pointer
	types    []string // by symbol
	fields   []string // by field id
	rules    []Rule   // by symbol
}

// The binding's own allocator calls back into Go for every node.
var allocator sync.Once

// NewGrammar indexes rules by symbol. It panics on a rule given twice.
func NewGrammar(language unsafe.Pointer, sets ...Rules) *Grammar {
	allocator.Do(installAllocator)
	byType := make(Rules, 256)
	for _, rules := range sets {
		for types, rule := range rules {
			for typ := range strings.FieldsSeq(types) {
				if byType[typ] != nil {
					panic("two rules for " + typ)
				}
				byType[typ] = rule
			}
		}
	}
	names := treesitter.NewLanguage(language)
	g := &Grammar{language: language}
	for symbol := range uint16(names.NodeKindCount()) {
		typ := names.NodeKindForId(symbol)
		g.types, g.rules = append(g.types, typ), append(g.rules, byType[typ])
	}
	for field := range uint16(names.FieldCount() + 1) {
		g.fields = append(g.fields, names.FieldNameForId(field))
	}
	return g
}
