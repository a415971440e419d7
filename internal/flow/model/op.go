package model

import "slices"

// Op is a behaviour of library calls that the engine carries out exactly.
// docs/models.md describes each.
type Op uint8

// The operations, in the order of opNames.
const (
	Copy Op = iota
	Clean
	Error
	Stop
	Same
	Text
	Number
	Length
	Format
	Join
	JoinPath
	Concat
	Replace
	ReplacePattern
	CharAt
	Normalize
	Screen
	Host
	Equals
	IsType
	Contains
	StartsWith
	EndsWith
	Within
	Match
	MatchStart
	MatchFull
	Matcher
	Compile
	Builder
	Write
	List
	Collect
	Dict
	Append
	Prepend
	Extend
	Get
	Put
	Pop
	Shift
	Remove
	Clear
	Shuffle
	Keys
	Values
	Entries
	Enumerate
	Zip
	Element
	Next
	Merge
	Map
	Filter
	Then
	Catch
	Promise
	Run
	Call
	Apply
	Bind
	Attribute
	SetAttribute
	Super
	New
)

var opNames = []string{
	"copy", "clean", "error", "stop", "same", "text", "number", "length", "format", "join", "join-path", "concat",
	"replace", "replace-pattern", "char-at", "normalize", "screen", "host", "equals", "is-type", "contains", "starts-with", "ends-with",
	"within", "match", "match-start", "match-full", "matcher", "compile", "builder", "write", "list", "collect", "dict", "append",
	"prepend", "extend", "get", "put", "pop", "shift", "remove", "clear", "shuffle", "keys", "values", "entries",
	"enumerate", "zip", "element", "next", "merge", "map", "filter", "then", "catch", "promise", "run", "call",
	"apply", "bind", "attribute", "set-attribute", "super", "new",
}

func parseOp(name string) (Op, error) {
	if name == "" {
		return Copy, nil
	}
	index := slices.Index(opNames, name)
	if index < 0 {
		return 0, unknownChoice(name, "op", opNames)
	}
	return Op(index), nil
}
