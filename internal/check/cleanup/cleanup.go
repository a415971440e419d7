// Package cleanup finds what a project no longer needs, and plans its removal.
//
// Each file is surveyed alone, into compact facts: what it defines, what each
// definition mentions, and a hash of each line. The whole project is then judged
// from those facts. Names are matched by their spelling within the scope that can
// see them, so a doubt always keeps code.
//
// Read it in three stages:
//   - One file. survey.go makes a [summary]: symbols.go and reach.go find the definitions
//     and who may use each, mentions.go the uses, as the hashes of keys.go. unused.go,
//     commented.go and repeated.go report what the file shows alone. conventions.go
//     holds what differs by language.
//   - The project. usage.go spreads use from the code that always runs, with indirect.go
//     and packaging.go. copies.go finds duplicates, and docs.go and deleted.go stale documents.
//   - The edits. plan.go makes a [Plan] in rounds. remove.go cuts from a [draft] what
//     safety.go, outsiders.go and imports.go find no reason to keep.
package cleanup

import (
	"context"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
)

// Check is the cleanup check.
var Check = check.Check{
	Name:   "cleanup",
	Rules:  []*finding.Rule{unusedImport, unusedVariable, unusedDefinition, unreachableCode, commentedCode, repeatedComment, duplicatedCode, staleDoc},
	File:   judgeFiles,
	Tree:   judgeTree,
	Change: judgeChange,
}

var (
	unusedImport = &finding.Rule{
		ID: "unused-import", Title: "An import that nothing uses", Severity: finding.Low,
		Why: "It suggests a dependency that the file does not have.",
		Fix: "Delete it; `lingflow clean --write` does where that is safe.",
	}
	unusedVariable = &finding.Rule{
		ID: "unused-variable", Title: "A variable that nothing reads", Severity: finding.Low,
		Why: "It is left over, or the code that should read it reads something else.",
		Fix: "Use it or delete it; `lingflow clean --write` deletes it where that is safe.",
	}
	unusedDefinition = &finding.Rule{
		ID: "unused-definition", Title: "A definition that nothing uses", Severity: finding.Low,
		Why: "People and agents read and maintain it for nothing.",
		Fix: "Delete it; `lingflow clean --write` does where that is safe.",
	}
	unreachableCode = &finding.Rule{
		ID: "unreachable-code", Title: "Code that cannot run", Severity: finding.Low,
		Why: "A reader believes that it runs.",
		Fix: "Delete it, or move it above the statement that leaves.",
	}
	commentedCode = &finding.Rule{
		ID: "commented-out-code", Title: "Code in a comment", Severity: finding.Low,
		Why: "Nothing checks it, so it rots, and agents copy it.",
		Fix: "Delete it: version control remembers.",
	}
	repeatedComment = &finding.Rule{
		ID: "repeated-comment", Title: "A comment that is repeated", Severity: finding.Low,
		Why: "Copies cost reading time, and go out of step.",
		Fix: "Say it once, or give the repeated step a name.",
	}
	duplicatedCode = &finding.Rule{
		ID: "duplicated-code", Title: "A copy of other code", Severity: finding.Low,
		Why: "A fix to one copy misses the other.",
		Fix: "Move what they share into one function.",
	}
	staleDoc = &finding.Rule{
		ID: "stale-doc", Title: "Documentation names something that does not exist", Severity: finding.Low,
		Why: "People and agents follow it, and find nothing.",
		Fix: "Name what took its place, or delete the passage.",
	}
)

func judgeFiles(pass *check.Pass) (func(*project.Source) check.Result, error) {
	return func(source *project.Source) check.Result {
		if pass.Project.Partial { // these findings only inform, and a hook has no time for them
			return check.Result{}
		}
		surveyed := survey(pass, source)
		result := check.Result{Facts: surveyed.facts}
		for _, left := range surveyed.leftovers {
			result.Findings = append(result.Findings, left.Finding)
		}
		return result
	}, nil
}

func judgeTree(ctx context.Context, pass *check.Pass) (check.Result, error) {
	summaries := readSummaries(pass)
	paths, err := pass.Project.List()
	if err != nil {
		return check.Result{}, err
	}
	var copies []finding.Finding
	var figures Figures
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() { copies, figures = findCopies(summaries) })
	usage := newUsage(pass, summaries, paths)
	unused := lists.Map(usage.dead(), (*symbol).finding)
	meanwhile.Wait()
	result := check.Result{Findings: slices.Concat(unused, copies, staleDocs(usage))}
	if figures.Lines > 0 {
		result.Details = figures
	}
	return result, ctx.Err()
}
