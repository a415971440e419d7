// Package design holds styles to a project's design tokens.
package design

import "github.com/lingflow/lingflow/internal/check"

// Check is the design check.
var Check = check.Check{Name: "design"}
