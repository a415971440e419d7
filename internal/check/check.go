// Package check says what a check is. Each check is a plain value in a package
// of its own, and knows nothing of who runs it.
package check

import (
	"context"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel/shipped"
)

// Check is a named group of rules. It sets one or more of File, Tree and Change.
// The gate applies suppressions, drops repeats, and with a base keeps only the
// findings of File and Tree that are new.
type Check struct {
	Name string
	// Rules each have a page, docs/rules/ID.md, with wrong and right code.
	Rules []*finding.Rule

	// File returns a judge of single files, which is called concurrently. Its result
	// is cached, so it may depend only on the policy, the file, and what the file
	// reaches through package resolve, asked on the judge's own goroutine. It keeps
	// nothing of one file for the next, and searches another's text only through [ir.File.Whole].
	File func(*Pass) (func(*project.Source) Result, error)
	// Also is a second File, which leaves no Facts. Each is cached apart, so that an
	// edit which bears on one does not cost the other's work too.
	Also func(*Pass) (func(*project.Source) Result, error)
	// Follows is set if File's findings can lie in files other than the one judged.
	Follows bool
	// Tree judges what only the whole project shows. It is never cached, so it
	// works from [Pass.Facts] and parses little. It does not run on a partial project.
	Tree func(context.Context, *Pass) (Result, error)
	// Change judges the difference between two versions, and runs only with a base.
	Change func(ctx context.Context, before, after *Pass, change repo.Change) (Result, error)
}

// Parts returns the check as checks of the same name that have no Also.
func (c Check) Parts() []Check {
	if c.Also == nil {
		return []Check{c}
	}
	second := Check{Name: c.Name, File: c.Also, Follows: c.Follows}
	c.Also = nil
	return []Check{c, second}
}

// Pass is one version of a project, to be judged under a policy.
type Pass struct {
	Project *project.Project
	Policy  *policy.Policy
	// Files are the text files to judge, sorted by path. Vendored, generated and
	// minified ones are left out, though Project can still read them.
	Files []*project.Source
	// Facts holds, for Tree, the [Result.Facts] that File gave for each of Files.
	Facts [][]byte
	// Shipped are the files that are in the product, although named like tests or samples.
	Shipped shipped.Files
}

// IsTest reports whether a file is test code that is no part of the product.
func (p *Pass) IsTest(file string) bool { return p.Policy.IsTest(file) && !p.Shipped.Has(file) }

// Result is what a check found, and what it could not tell.
type Result struct {
	Findings  []finding.Finding
	Examined  []finding.Examined
	Unchecked []finding.Unchecked
	// NotChecked names, in a sentence each, what this check could not cover.
	NotChecked []string
	// Facts is what File hands on to Tree, in the check's own encoding. It may
	// depend on nothing but the file and the policy.
	Facts []byte
	// Details are a check's figures and reports, shown under its name. Only Tree
	// and Change may set them.
	Details Details
}

// Details marshals to JSON, and says itself in a few lines of plain text.
type Details interface {
	Summary() []string
}

// Add appends another result to r.
func (r *Result) Add(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Examined = append(r.Examined, other.Examined...)
	r.Unchecked = append(r.Unchecked, other.Unchecked...)
	r.NotChecked = append(r.NotChecked, other.NotChecked...)
	if other.Details != nil {
		r.Details = other.Details
	}
}
