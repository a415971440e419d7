// Command integrity measures the test-integrity checks on git repositories: the paper
// tests at HEAD, and tampering in the latest commits that touch tests.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func main() {
	commits := flag.Int("commits", 0, "judge this many commits for tampering, instead of HEAD for paper tests")
	skip := flag.Int("skip", 0, "pass over this many of the latest commits that touch tests")
	head := flag.String("head", "HEAD", "the commit to start from")
	flag.Parse()
	for _, dir := range flag.Args() {
		checkout, err := repo.Open(dir)
		if err != nil || checkout.Git == nil {
			log.Fatalf("%s is not a git repository: %v", dir, err)
		}
		s := subject{filepath.Base(dir), checkout.Git, *head}
		if *commits > 0 {
			err = s.history(context.Background(), *skip, *commits)
		} else {
			err = s.paper(context.Background())
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

type subject struct {
	name string
	git  *repo.Git
	head string
}

func (s subject) paper(ctx context.Context) error {
	tree, err := s.git.Commit(ctx, s.head)
	if err != nil {
		return err
	}
	defer tree.Close()
	pass := &check.Pass{Project: project.New(tree)}
	judge, err := papertest.Check.File(pass)
	if err != nil {
		return err
	}
	paths, err := tree.List()
	tests, count := 0, map[finding.Severity]int{}
	for _, path := range paths {
		if !testmodel.MayHoldTests(path) || layout.IsVendored(path) {
			continue
		}
		source := pass.Project.Source(path)
		tests += len(testmodel.Tests(source.IR()))
		for _, found := range judge(source).Findings {
			count[found.Severity]++
			fmt.Printf("%s/%s:%d %s %s %s\n", s.name, found.Path, found.Line, found.Severity, found.Rule, found.Scope)
		}
	}
	fmt.Printf("== %s: %d tests, %d medium, %d low\n", s.name, tests, count[finding.Medium], count[finding.Low])
	return err
}

func (s subject) history(ctx context.Context, skip, wanted int) error {
	ids, err := s.git.Run(ctx, "rev-list", "--no-merges", "--min-parents=1", "--full-history", s.head, "--", "*[Tt]est*", "*spec*")
	if err != nil {
		return err
	}
	judged, flagged := -skip, 0
	for id := range strings.FieldsSeq(ids) {
		if judged == wanted {
			break
		}
		change, err := s.git.Diff(ctx, id+"^", id)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(change.Paths(), func(path string) bool { return layout.IsTest(path) && layout.Language(path) != "" }) {
			continue
		}
		if judged++; judged <= 0 {
			continue
		}
		findings, err := s.judge(ctx, id, change)
		if err != nil {
			return err
		}
		if len(findings) > 0 {
			flagged++
		}
		for _, found := range findings {
			fmt.Printf("%s %.8s %s %s:%d %s %q -> %q\n", s.name, id, found.Rule, found.Path, found.Line, found.Message, found.Before, found.After)
		}
	}
	fmt.Printf("== %s: %d of %d commits flagged\n", s.name, flagged, judged)
	return nil
}

func (s subject) judge(ctx context.Context, id string, change repo.Change) ([]finding.Finding, error) {
	old, err := s.git.Commit(ctx, id+"^")
	if err != nil {
		return nil, err
	}
	defer old.Close()
	now, err := s.git.Commit(ctx, id)
	if err != nil {
		return nil, err
	}
	defer now.Close()
	after := project.New(now)
	result, err := tamper.Check.Change(ctx, &check.Pass{Project: after.Before(old, change)}, &check.Pass{Project: after}, change)
	return result.Findings, err
}
