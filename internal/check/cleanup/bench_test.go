package cleanup

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

// BenchmarkCorpus times each stage on the folder that LINGFLOW_CORPUS names.
// Binding names is left out of "file" after the first pass: all checks share it.
func BenchmarkCorpus(b *testing.B) {
	if os.Getenv("LINGFLOW_CORPUS") == "" {
		b.Skip("LINGFLOW_CORPUS names no folder")
	}
	tree := repo.NewCheckout(os.Getenv("LINGFLOW_CORPUS"), nil)
	rules, _ := policy.Load(repo.Memory(nil))
	paths, err := tree.List()
	if err != nil {
		b.Fatal(err)
	}
	pass, lines := &check.Pass{Project: project.New(tree), Policy: rules}, 0
	for _, path := range paths {
		if source := pass.Project.Source(path); !layout.IsVendored(path) && source.IR() != nil {
			pass.Files, pass.Facts = append(pass.Files, source), append(pass.Facts, survey(pass, source).facts)
			lines += source.Text().LineCount()
		}
	}
	stage := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			start := cpuTime()
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64((cpuTime()-start).Milliseconds())/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(lines), "lines")
		})
	}
	stage("parse", func() {
		for _, source := range pass.Files {
			lang.Parse(source.Path, source.Language, source.Text())
		}
	})
	stage("file", func() {
		for _, source := range pass.Files {
			survey(pass, source)
		}
	})
	stage("tree", func() {
		if _, err := judgeTree(b.Context(), pass); err != nil {
			b.Fatal(err)
		}
	})
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkDeadDefinitions shows that a plan's cost grows as one file's dead code does.
func BenchmarkDeadDefinitions(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		var source strings.Builder
		for index := range count {
			fmt.Fprintf(&source, "def _old%d(a):\n    return a + %[1]d\n\n\n", index)
		}
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				planOf(b, map[string]string{"a.py": source.String()})
			}
		})
	}
}
