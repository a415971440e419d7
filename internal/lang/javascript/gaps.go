package javascript

import "github.com/lingflow/lingflow/internal/lang/sitter"

// inType matches a piece of a type. It stops at "${", so that the markup which ends
// a template, as in `Hi<img src=${url}>`, is not taken for one and erased.
const inType = `(?:[^<>$\x60]|\$[^<>{\x60]|=>)`

// mask hides valid JavaScript, TypeScript and Flow that the grammars reject.
var mask = sitter.Gaps(
	`(?m)(?:^|[;:{}(])\s*((?:await\s+)?using)\s+[\w$]+\s*(?:[=:]|of\b)`, "const",
	`\bexport\s+(type)\s+\*`, "",
	`\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)`, "",
	`\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})`, "",
	`(?m)(?:^|[<,/])\s*(in\s+out|in|out)\s+[A-Z][\w$]*\s*(?:[,>=]|extends\b)`, "", // variance
	`(?m)(?:^|[{;])\s*(?:(?:static|public|private|protected|override|abstract)\s+)*(accessor)[ \t]+[#\w$]`, "",
	`\b(export)\s+import\s+type\s`, "",
	`\babstract\s+(override)\s`, "",
	`\bimport(\.(?:source|defer))\(`, "",
	`\b(export\s+default\s+function)\s*(?:<[^(){};]*>)?\([^(){};]*\)\s*:[^(){};]*;`, "function _", // an overload with no name
	`(?:\btypeof\s|<)\s*(import\(\s*["'][^"'\n]*["']\s*\))`, "_", // as in mock<typeof import("x")>()
	`(import\(\s*["'][^"'\n]*["']\s*\)\.)[\w$.]+\s*(?:<|\[\])`, "", // an imported type
	// Type arguments of a tag, as in styled.div<{ on: boolean }>`...`.
	`[\w$)](<(?:`+inType+`|<(?:`+inType+`|<`+inType+`*>)*>)+>)\x60`, "",
	// A tagged template may hold a backslash that opens no escape.
	`[\w$)]\x60[^\x60]*?(\\)(?:u[[:xdigit:]]{0,3}[^[:xdigit:]{]|u\{[[:xdigit:]]*[^[:xdigit:]}]|x[[:xdigit:]]?[^[:xdigit:]])`, "_",
	// Names that the grammars take for keywords.
	`(?m)^\s*(i)n(?:stanceof)?(?:[_$\d]|\??:)`, "_",
	`(?m)(?:^|[{;])\s*(a)(?:bstract|ccessor)(?:\??:|\s*=)`, "_",
	`[\[(,]\s*(any|asserts|boolean|never|number|object|string|symbol|unknown)(?:\??:|\)\s*=>)`, "_",
	`\b(u)sing\b`, "_", // any that the first pattern left
	`<\s*(unique|keyof|infer|readonly)\s*[.);]`, "_",
	// JSX may hold a bare ampersand. Elsewhere a bar fits wherever one of them does.
	`(&&)[^<>{}()=;&|]*</`, "_",
	`[^&](&)(?:[^&]|$)`, "|",
	// Overloaded call signatures with no semicolon between them.
	`(?m)^[^/\n]*[\w>\]}]\r?(\n)(?:\s*(?:/\*(?:[^*]|\*+[^*/])*\*+/|//.*\n))*\n?[ \t]+<\s*(?:const\s+)?[A-Z]\w*(?:\s+extends\s|,|\s+=\s|>\()`, ";",
	`(?m)^\s*(?:let|var)\s+[\w$]+\r?(\n)\s*[\[(]`, ";",
	`(?m)^\s+(global )\{`, "", // within a declared module
	`\bkeyof\s+(readonly)\s`, "",
	`\][+-]?(\?\s+):`, "", // a spaced optional in a mapped type
	// Flow's exact objects, opaque types and variance.
	`\{(\|)`, "", `(\|)\}`, "", `\b(opaque)\s+type\b`, "", `(?m)^\s+([+-])[\w$]+\??:\s`, "",
)
