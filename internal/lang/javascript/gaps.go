package javascript

import "github.com/lingflow/lingflow/internal/lang/sitter"

// mask hides valid JavaScript, TypeScript and Flow that the grammars reject.
var mask = sitter.Gaps(
	`(?m)(?:^|[;{(])\s*((?:await\s+)?using)\s+[\w$]+\s*(?:[=:]|of\b)`, "const",
	`\bexport\s+(type)\s+\*`, "",
	`\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)`, "",
	`\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})`, "",
	`[<,]\s*(in\s+out|in|out)\s+[A-Z][\w$]*\s*(?:[,>=]|extends\b)`, "", // variance
	`(?m)^\s*(?:(?:static|public|private|protected|override)\s+)*(accessor)[ \t]+[#\w$]`, "",
	`(import\(\s*["'][^"'\n]*["']\s*\)\.)[\w$.]+\s*(?:<|\[\])`, "", // an imported type
	// Type arguments of a tag, as in styled.div<{ on: boolean }>`...`.
	"[\\w$)](<(?:[^<>`]|=>|<(?:[^<>`]|=>|<[^<>`]*>)*>)+>)`", "",
	`<[\w.]+\s[^<>]*?=["'][^"'<>\n]*?(&)[^&]`, "_", // a bare ampersand in JSX
	`(&)[^<>{}()=;&|]*</`, "_",
	// Overloaded call signatures with no semicolon between them.
	`(?m)^[^/\n]*[\w>\]}]\r?(\n)(?:\s*(?:/\*(?:[^*]|\*[^/])*\*/|//.*\n))*[ \t]+<\s*(?:const\s+)?[A-Z]\w*(?:\s+extends\s|,|\s+=\s|>\()`, ";",
	// Flow's exact objects, opaque types and variance.
	`\{(\|)`, "", `(\|)\}`, "", `\b(opaque)\s+type\b`, "", `(?m)^\s+([+-])[\w$]+\??:\s`, "",
)
