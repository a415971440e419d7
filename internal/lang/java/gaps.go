package java

import "github.com/lingflow/lingflow/internal/lang/sitter"

// mask hides valid Java that the grammar rejects.
var mask = sitter.Gaps(
	`(?m)^\s*import\s+(module\s)\s*\w`, "",
	`((?:@[\w.]+\s*)+)\.\.\.`, "", // String @Nullable ... names
	`\bcase\s+((?:final\s+|@[\w.]+(?:\([^()]*\))?\s+)+)`, "",
	`(?:\bcase|\binstanceof)\s+((?:\w+\.)+)[A-Z]\w*\(`, "", // a qualified record pattern
	`\bcase\s[^:>;,]*[_)]((?:\s*,[^:>;,]*[_)])+)\s*(?:->|:|when\b)`, "", // several patterns in one case
	`[;}](?:\s|//.*\n)*(super|this)\s*\(`, "_", // statements before a constructor's call
)
