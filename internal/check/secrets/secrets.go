// Package secrets reports the credentials that package redact finds, less those in files
// that only show one (paths.go) and in code that does not use it (usage.go).
package secrets

import (
	"fmt"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
)

// Check is the secrets check.
var Check = check.Check{
	Name:  "secrets",
	Rules: []*finding.Rule{liveCredential, hardcodedCredential, privateKey},
	File: func(pass *check.Pass) (func(*project.Source) check.Result, error) {
		return func(file *project.Source) check.Result {
			isForTests := !pass.Shipped.Has(file.Path) && (pass.Policy.IsTest(file.Path) || isSample(file))
			return judge(file, !isForTests && !isIllustration(file))
		}, nil
	},
}

const hardcoded = 798 // the CWE

var (
	liveCredential = &finding.Rule{
		ID: "live-credential", Title: "Credential in a provider's live format", Severity: finding.Critical, CWE: []int{hardcoded},
		Why: "Anyone who can read the repository, or its history, can use the account.",
		Fix: "Revoke the credential with its provider, and read the new one from the environment or a secret store.",
	}
	hardcodedCredential = &finding.Rule{
		ID: "hardcoded-credential", Title: "Hard-coded credential", Severity: finding.High, CWE: []int{hardcoded, 259},
		Why: "A credential in a file is shared with every reader and every deployment, and stays in the history.",
		Fix: "Read it from the environment or a secret store, with no default, and change it if it was ever in use.",
	}
	privateKey = &finding.Rule{
		ID: "private-key", Title: "Private key in the repository", Severity: finding.High, CWE: []int{hardcoded, 321},
		Why: "Whoever holds the key can sign, decrypt and log in as its owner.",
		Fix: "Replace the key, and load the new one at run time from outside the repository.",
	}
)

func judge(file *project.Source, isReal bool) check.Result {
	var result check.Result
	text := file.Text()
	uses := sync.OnceValue(func() *usage { return usageOf(file) }) // most files need no parsing
	for _, secret := range redact.Scan(file.Path, text.Source) {
		span := ir.Span{Start: uint32(secret.Start), End: uint32(secret.End)}
		if secret.Harmless || secret.Kind != redact.Live && (!isReal || !uses().isInUse(secret)) {
			continue
		}
		rule, message := describe(secret)
		found := rule.In(finding.In(file.Path, text, span), message)
		if secret.Doubtful || secret.Kind != redact.Live && isThrowAway(file.Path) {
			found.Severity = finding.Medium
		}
		result.Findings = append(result.Findings, found)
	}
	if isReal {
		result.Examined = examined(file)
	}
	return result
}

func describe(secret redact.Secret) (*finding.Rule, string) {
	switch secret.Kind {
	case redact.Live:
		return liveCredential, fmt.Sprintf("This is a credential in the %s format.", secret.Name)
	case redact.PrivateKey:
		return privateKey, "This is an unencrypted private key."
	case redact.InURL:
		return hardcodedCredential, "This connection URL holds a password."
	case redact.Shaped:
		return hardcodedCredential, fmt.Sprintf("This value has the shape of a credential (%s).", secret.Name)
	}
	name := redact.Text(secret.Name)
	switch secret.Form {
	case redact.Compared:
		return hardcodedCredential, fmt.Sprintf("%s is compared with a hard-coded value.", name)
	case redact.Fallback:
		return hardcodedCredential, fmt.Sprintf("%s falls back on a hard-coded value.", name)
	}
	return hardcodedCredential, fmt.Sprintf("%s is given a hard-coded value.", name)
}

// examined names the first place where a file mentions a credential in the way
// that settings do. One a file is evidence enough.
func examined(file *project.Source) []finding.Examined {
	text := file.Text()
	for _, name := range [...]string{"PASSWORD", "SECRET", "API_KEY"} {
		if at := strings.Index(text.Source, name); at >= 0 {
			return []finding.Examined{{CWE: hardcoded, Path: file.Path, Line: strings.Count(text.Source[:at], "\n") + 1}}
		}
	}
	return nil
}
