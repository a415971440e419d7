// Package secrets finds credentials in files.
package secrets

import "github.com/lingflow/lingflow/internal/check"

// Check is the secrets check.
var Check = check.Check{Name: "secrets"}
