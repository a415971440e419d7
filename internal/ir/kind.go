package ir

// Kind says what a node is. The comment on each kind is the contract between
// front ends and their readers: its text, then its children by [Role].
// Those of one role are in source order. "?" marks an optional child and "*" a repeated one.
//
// Parentheses, and other syntax that changes no value, leave no node. An
// expression used as a statement stands directly in its Block. A child's span
// lies within its parent's; siblings that share a type, as in Java's int a, b, overlap.
type Kind uint8

// The kinds of node.
const (
	// None is the kind of the absent node.
	None Kind = iota

	// Module is a file. Text: the declared package (Go, Java). Doc?, Item*.
	Module
	// Imports is one import statement. Item*: an Import for each name.
	Imports
	// Import binds one name. Text: the module as written ("os.path", "..models",
	// "./db", "net/http"; in Java all before the last dot). Key?: a Label for the
	// member taken from it, "default" or "*"; absent for the module itself.
	// Target?: the Name that is bound; absent for a wildcard, a bare side effect,
	// or a Go import without an alias. Go's blank import binds "_", and
	// JavaScript's "* as x" is the module itself. See [Dotted] and [TypeOnly].
	Import
	// Export is a JavaScript export that is not a declaration with [Exported].
	// Text: the module that it re-exports from, if any. Key: a Label for the
	// exported name, "default" or "*". Value?: the expression, or a Label for the
	// member of that module. "export = x" exports "default", and a named default
	// declaration is followed by an [Implicit] Export of its name.
	Export
	// Class is a class, interface, enum, record or Go type declaration. Text: its
	// name. Decorator*, Base* (supertypes; Go's embedded or underlying type), Arg*
	// (Python's class keywords), Doc?, Body: a Block of Func, Assign (fields) and
	// Class. A type alias is one with a Base, and a TypeScript namespace one whose
	// Body holds any statement. See [Abstract].
	Class
	// Func is a function, method or lambda. Text: its name, if it has one.
	// Decorator*, Receiver? (Go: a Param), Parameter*, Result* (a Param each,
	// named or not), Doc?, Body?: a Block. An expression body is a Block that
	// holds one Return flagged [Implicit]. An initialiser block, and the constructor
	// of a record's components, are Implicit Funcs. Key?: a computed name.
	Func
	// Param is a parameter. Text: its name. Decorator*, Target? (a destructuring
	// pattern), Type?, Value? (the default). See [Rest], [Named] and [Field].
	Param
	// TypeName is a written type. Text: its dotted name without arguments,
	// pointers or optionality ("http.Request", "List"), or "[]", "map", "chan",
	// "func", "|" or "" for a type with no name. Arg*: its type arguments,
	// elements or alternatives. An inline struct, interface or object type has
	// Body as a Class does. Python annotations are lowered to it as well: "T | None"
	// is T, but Optional[T] keeps its name and has T as Arg. What is no type, such as
	// Annotated's Depends(f), is an expression among the Args. Value?: a Go array's length.
	TypeName

	// Block is a list of statements. Item*.
	Block
	// Assign is an assignment or a variable or field declaration, and may stand
	// inside an expression. Text: "=", or the operator ("+="; x++ is x += 1).
	// Decorator*, Target+ (several for a = b = v), Type?, Value?. Several values
	// on one side are one List flagged [Tuple]. A target is a Name, Member, Index,
	// or a List or Map of targets, where a default is an Assign and the rest a
	// Spread. Go's ch <- v has the text "<-". Arg?: a Go field's tag. See [Declares].
	Assign
	// Return has Value?.
	Return
	// If has Init?, Test, Then and Else? (Blocks; else-if is a Block of one If).
	If
	// Loop is while, do and the three-part for. Init?, Test?, Post?, Body, Else?.
	// An Init or Post of several parts is a Block. See [BodyFirst].
	Loop
	// ForEach has Key? (Go's first range variable; the variable of JavaScript's
	// for-in), Target?, Type?, Value, Body, Else?. See [Declares].
	ForEach
	// Switch is switch, match or select, as a statement or an expression. Init?,
	// Target? (the name that Go's type switch binds), Value?, Item*: Cases.
	Switch
	// Case has Pattern* (none for the default), Test? (a guard) and Body. A name
	// that a pattern captures is a Name flagged [Declares]. A class or record
	// pattern is a Call, and one with a name or a type an Assign. See [FallsThrough].
	Case
	// Try has Body, Handler* (Catches), Else?, Finally?. Java's resources are a
	// With inside Body.
	Try
	// Catch has Type* (none catches all), Target? and Body.
	Catch
	// Throw has Value? and Arg? (Python's cause). Go's panic stays a Call.
	Throw
	// With has Item* (an expression, or an Assign of it to its name) and Body.
	// Java's synchronized is one too.
	With
	// Jump has the text "break", "continue" or "goto", and Key?: a Label.
	Jump
	// Labeled has the label as its text, and Body.
	Labeled
	// Assert has Test and Arg? (the message).
	Assert
	// Delete has Target+.
	Delete
	// Outer is Python's "global" or "nonlocal", which is its text. Target+.
	Outer
	// Defer is Go's "defer" or "go", which is its text. Value: a Call.
	Defer
	// Pass does nothing: pass, a lone "...", an empty statement.
	Pass

	// Name is a use or binding of a variable, function, class or package. Python's
	// self and Go's receiver are ordinary names.
	Name
	// Label is an identifier that names no variable: a key, member or keyword.
	Label
	// This is "this" or "super", which is its text. Python's super() is a Call.
	This
	// Member is obj.name, Java's obj::name, and T.class. Text: the name. Object.
	Member
	// Index is obj[key]. Object, Key.
	Index
	// Slice is obj[from:to:step]. Object, Left?, Right?, Post?.
	Slice
	// Call has Callee and Arg* (a named argument is a Pair, an unpacked one a
	// Spread). With [New] the Callee names the class, and an anonymous class is
	// Body?: a Class. A Java annotation with arguments is a Call of its name.
	Call
	// Pair is an entry of a Map, a named argument or a JSX attribute. Key (a Label
	// for an identifier, else an expression) and Value. Text: the key, when that
	// is a Label or a String.
	Pair
	// Spread is *x, ...x or x..., and with [Named] Python's **x. Value.
	Spread
	// String is a literal. Text: its value, with escapes decoded and adjacent
	// literals joined. Characters are Strings too.
	String
	// Number has the literal as its text.
	Number
	// Bool has the text "true" or "false".
	Bool
	// Null is None, null, nil and undefined.
	Null
	// Regex is a JavaScript literal. Text: the pattern. Arg?: a Label of flags.
	Regex
	// Template is an interpolated string. Callee? (JavaScript's tag) and Item*:
	// Strings and expressions.
	Template
	// Binary has Left and Right. Text: the operator as written, except that and/or
	// are "&&"/"||", === and !== are "==" and "!=", and Python's chain a < b < c
	// is a "&&" of comparisons. The Right of "instanceof" is a TypeName, and
	// Java's pattern variable is Target?, or its record pattern Pattern?.
	Binary
	// Unary has Value. Text: the operator, with "!" for not; also "&", "*", "<-",
	// "typeof" and "void".
	Unary
	// Choice is the conditional expression. Test, Then, Else.
	Choice
	// List is a list, array, tuple or set. Type?, Item*. A Go composite literal
	// without keys is one, whatever its type. Arg*: the sizes of Java's new T[n].
	List
	// Map is a dict or object, or a Go composite literal with keys or of a named
	// type with no elements. Type?, Item*: Pairs and Spreads. A method is a Pair
	// whose Value is a Func.
	Map
	// Comprehension has Item+ (a ForEach without Body for each "for", any other
	// expression for each "if"), then Value (a Pair in a dict comprehension).
	Comprehension
	// Await has Value.
	Await
	// Yield has Value?. See [Rest]. Java's yield, and the value of an arrow case,
	// are flagged [Implicit].
	Yield
	// Cast has Value and Type?. Text: "as", "satisfies", "assert" (Go) or "cast".
	// A Go conversion to a named type is a Call.
	Cast
	// Element is JSX. Text: the tag. Callee? (a component's name), Arg* (Pairs and
	// Spreads) and Item*.
	Element

	// Other is valid syntax with no kind of its own. Text: the grammar's name for
	// it. Item*: whatever inside it could be lowered.
	Other
	// Error is text that did not parse. Item*: what was recovered.
	Error
)

// Role says what a node is to its parent.
type Role uint8

// The roles that the comments on [Kind] refer to.
const (
	Item Role = iota
	Target
	Value
	Type
	Callee
	Arg
	Object
	Key
	Left
	Right
	Test
	Then
	Else
	Body
	Init
	Post
	Parameter
	Result
	Receiver
	// Decorator is a decorator or annotation: a Name, Member or Call.
	Decorator
	// Base is an expression in Python and JavaScript, else a TypeName.
	Base
	Handler
	Finally
	Pattern
	// Doc is a Python docstring. Other documentation is among [File.Comments].
	Doc
	// Mention is a TypeName that only counts as a use of its names: a type argument
	// or bound, or what a Java method throws or a class permits. Any node may have some.
	Mention
)

// Flag is a set of a node's modifiers.
type Flag uint32

// The modifiers.
const (
	// Declares marks a binding that makes a new variable. Python has none, except
	// in patterns: there any assignment in a function makes the name local.
	Declares Flag = 1 << iota
	// Hoisted marks JavaScript's var, whose scope is the function.
	Hoisted
	// Constant is const or final.
	Constant
	// Static marks a class's own member, or Java's static import.
	Static
	// Exported is JavaScript's export, Java's public and Go's capital letter.
	Exported
	// Private is the keyword, or JavaScript's #name.
	Private
	// Abstract marks an interface, or an abstract class or method.
	Abstract
	// Async marks a function, loop or with.
	Async
	// Constructor marks the function that runs on construction, __init__ included.
	Constructor
	// Accessor marks a JavaScript getter or setter.
	Accessor
	// Arrow marks a lambda: a Func that keeps the enclosing "this".
	Arrow
	// New marks a Call that constructs.
	New
	// Rest marks a variadic Param, and a Yield that delegates.
	Rest
	// Named marks a keyword-only Param, and with Rest **kwargs; also a ** Spread.
	Named
	// Field marks a Param that declares a field too (TypeScript, Java records).
	Field
	// Tuple marks a List that is a tuple, or several values.
	Tuple
	// Implicit marks a node that the source does not spell out.
	Implicit
	// BodyFirst marks do-while.
	BodyFirst
	// FallsThrough marks a Case that goes on into the next unless it jumps.
	FallsThrough
	// Dotted marks Python's "import a.b", which binds a to the package a.
	Dotted
	// TypeOnly marks an Import or Export that has no effect at run time.
	TypeOnly
	// Optional marks a Member, Index or Call after "?.".
	Optional
	// Bytes marks a Python bytes literal.
	Bytes
)
