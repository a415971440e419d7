// Package cleanup finds what a project no longer needs.
package cleanup

import "github.com/lingflow/lingflow/internal/check"

// Check is the cleanup check.
var Check = check.Check{Name: "cleanup"}
