// Package architecture answers what code can answer of an architecture review.
package architecture

import "github.com/lingflow/lingflow/internal/check"

// Check is the architecture check.
var Check = check.Check{Name: "architecture"}
