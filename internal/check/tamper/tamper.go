// Package tamper finds changes that weaken or game tests.
package tamper

import "github.com/lingflow/lingflow/internal/check"

// Check is the tampering check.
var Check = check.Check{Name: "tampering"}
