package model

import "slices"

// Op is a behaviour of library calls that the engine carries out exactly.
// docs/models.md describes each.
type Op uint8

// The operations, in the order of opNames. The engine relies on their groups: results,
// text, tests, containers, functions, and schemas.
const (
	Copy Op = iota
	Clean
	Error
	Stop
	Same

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
	Within
	RequireWithin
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
	Reduce
	Filter
	Every
	Some
	Then
	Catch
	Promise
	Run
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
	"copy", "clean", "error", "stop", "same",
	"text", "edit", "number", "length", "format", "join", "join-path", "concat", "replace", "replace-first",
	"replace-pattern", "char-at", "split", "normalize", "screen", "host",
	"equals", "resembles", "is-type", "contains", "position", "starts-with", "ends-with", "within", "require-within",
	"match", "match-start", "match-full", "matcher", "compile",
	"builder", "write", "write-format", "list", "collect", "dict", "append", "prepend", "extend", "get", "put",
	"put-absent", "pop", "shift", "remove", "clear", "shuffle", "keys", "values", "entries", "enumerate", "zip",
	"element", "next", "merge",
	"map", "reduce", "filter", "every", "some", "then", "catch", "promise", "run", "call", "apply", "bind",
	"attribute", "set-attribute", "import", "locals", "globals", "super", "tuple-type", "with-fields", "new",
	"admit-any", "admit-inert", "admit-host", "admit-text", "admit-match", "admit-match-full", "admit-fields", "admit-each",
	"admit-all", "admit-part", "parse", "try-parse", "check-tags", "outcome",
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

// OnContainer reports whether the operation makes, reads or changes a container.
func (op Op) OnContainer() bool { return op >= Builder && op <= Merge }
