package mutate

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testrun"
)

// BenchmarkVerdicts prints the verdict on every mutant, to compare with another tool's.
// $MUTATE_PROJECT is a project's folder, and $MUTATE_FILES a pattern within it.
// $MUTATE_LINES, such as 10-19, limits the lines.
func BenchmarkVerdicts(b *testing.B) {
	project := os.Getenv("MUTATE_PROJECT")
	if project == "" {
		b.Skip("set MUTATE_PROJECT and MUTATE_FILES")
	}
	matches, _ := filepath.Glob(filepath.Join(project, os.Getenv("MUTATE_FILES")))
	first, last := 1, math.MaxInt
	_, _ = fmt.Sscanf(os.Getenv("MUTATE_LINES"), "%d-%d", &first, &last) // all, if not given
	var targets []Target
	for _, match := range matches {
		if file, _ := filepath.Rel(project, match); !layout.IsTest(file) {
			targets = append(targets, Target{target(project, file).File, func(line int) bool { return first <= line && line <= last }})
		}
	}
	for b.Loop() {
		w := testrun.Workspace{Dir: b.TempDir(), Installed: project}
		checkout := repo.NewCheckout(project, nil)
		files, err := checkout.List()
		if err := errors.Join(err, repo.Export(checkout, slices.DeleteFunc(files, testrun.IsInstalled), w.Dir, "")); err != nil {
			b.Fatal(err)
		}
		e, err := try(b.Context(), w, targets, Options{Budget: time.Hour})
		if err != nil {
			b.Fatal(err)
		}
		for _, mutant := range e.mutants {
			column := mutant.Edit.Start - mutant.Node.File().LineSpan(mutant.Line()).Start + 1
			fmt.Printf("%s\t%d\t%d\t%q\t%s\t%q\n", mutant.path(), mutant.Line(), column, mutant.Edit.Text, verdictNames[mutant.verdict], mutant.survivor().After)
		}
		b.Log(e.notes)
	}
}
