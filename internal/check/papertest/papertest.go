// Package papertest finds tests that cannot fail.
package papertest

import "github.com/lingflow/lingflow/internal/check"

// Check is the paper-tests check.
var Check = check.Check{Name: "paper-tests"}
