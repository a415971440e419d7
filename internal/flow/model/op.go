package model

import "slices"

// Op is a behaviour of library calls that the engine carries out exactly.
// docs/models.md describes each.
type Op uint8

// The operations, in the order of their groups.
const (
	Copy Op = iota
	Clean
	Error
	WrapError
	Stop
	Same
	Clone

	Text
	Edit
	Number
	Length
	Format
	Join
	JoinPath
	Concat
	Replace
	ReplaceFirst
	ReplacePattern
	CharAt
	SplitText
	Normalize
	Screen
	Host

	Equals
	Resembles
	IsType
	Contains
	Position
	StartsWith
	EndsWith
	IsAbsolute
	Within
	RequireWithin
	Require
	Match
	MatchStart
	MatchFull
	Matcher
	Compile

	Builder
	Write
	WriteFormat
	List
	Collect
	Dict
	Append
	Prepend
	Extend
	Get
	Put
	PutAbsent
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
	OrElse
	Reduce
	Filter
	Every
	Some
	Then
	Catch
	Promise
	Run
	Deliver
	Call
	Apply
	Bind
	Attribute
	SetAttribute
	Import
	Locals
	Globals
	Super
	TupleType
	WithFields
	CommandLine
	New

	AdmitAny
	AdmitInert
	AdmitHost
	AdmitText
	AdmitMatch
	AdmitMatchFull
	AdmitFields
	AdmitEach
	AdmitAll
	AdmitPart
	Parse
	TryParse
	CheckTags
	Outcome
)

var opNames = []string{
	Copy: "copy", Clean: "clean", Error: "error", WrapError: "wrap-error", Stop: "stop", Same: "same", Clone: "clone",
	Text: "text", Edit: "edit", Number: "number", Length: "length", Format: "format", Join: "join", JoinPath: "join-path",
	Concat: "concat", Replace: "replace", ReplaceFirst: "replace-first", ReplacePattern: "replace-pattern",
	CharAt: "char-at", SplitText: "split", Normalize: "normalize", Screen: "screen", Host: "host",
	Equals: "equals", Resembles: "resembles", IsType: "is-type", Contains: "contains", Position: "position",
	StartsWith: "starts-with", EndsWith: "ends-with", IsAbsolute: "is-absolute", Within: "within", RequireWithin: "require-within", Require: "require", Match: "match",
	MatchStart: "match-start", MatchFull: "match-full", Matcher: "matcher", Compile: "compile",
	Builder: "builder", Write: "write", WriteFormat: "write-format", List: "list", Collect: "collect", Dict: "dict",
	Append: "append", Prepend: "prepend", Extend: "extend", Get: "get", Put: "put", PutAbsent: "put-absent", Pop: "pop",
	Shift: "shift", Remove: "remove", Clear: "clear", Shuffle: "shuffle", Keys: "keys", Values: "values",
	Entries: "entries", Enumerate: "enumerate", Zip: "zip", Element: "element", Next: "next", Merge: "merge",
	Map: "map", OrElse: "or-else", Reduce: "reduce", Filter: "filter", Every: "every", Some: "some", Then: "then", Catch: "catch",
	Promise: "promise", Run: "run", Deliver: "deliver", Call: "call", Apply: "apply", Bind: "bind", Attribute: "attribute",
	SetAttribute: "set-attribute", Import: "import", Locals: "locals", Globals: "globals", Super: "super",
	TupleType: "tuple-type", WithFields: "with-fields", CommandLine: "command", New: "new",
	AdmitAny: "admit-any", AdmitInert: "admit-inert", AdmitHost: "admit-host", AdmitText: "admit-text",
	AdmitMatch: "admit-match", AdmitMatchFull: "admit-match-full", AdmitFields: "admit-fields", AdmitEach: "admit-each",
	AdmitAll: "admit-all", AdmitPart: "admit-part", Parse: "parse", TryParse: "try-parse", CheckTags: "check-tags",
	Outcome: "outcome",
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

// Group is a family of operations.
type Group uint8

// The groups.
const (
	OnText Group = iota // or on any result
	OnTest
	OnContainer
	OnFunction
	OnSchema
)

// Group returns the operation's family.
func (op Op) Group() Group {
	switch {
	case op < Equals:
		return OnText
	case op < Builder:
		return OnTest
	case op < Map:
		return OnContainer
	case op < AdmitAny:
		return OnFunction
	}
	return OnSchema
}
