// Package syntax reports source that does not parse.
package syntax

import "github.com/lingflow/lingflow/internal/check"

// Check is the syntax check.
var Check = check.Check{Name: "syntax"}
