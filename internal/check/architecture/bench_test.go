package architecture

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

// BenchmarkShareOfParsing sets the rules for single files against parsing, on the project in $PROJECT.
// Names are bound first, as the other checks of a default run do, and again not at all.
func BenchmarkShareOfParsing(b *testing.B) {
	root, err := filepath.Abs(os.Getenv("PROJECT"))
	if os.Getenv("PROJECT") == "" || err != nil {
		b.Skip("set PROJECT to a project's folder")
	}
	spent := map[string]time.Duration{}
	for b.Loop() {
		for _, mode := range []string{"bound", "alone"} {
			pass := passOver(b, root)
			spent["parse"] += cpuTime(pass, func(file *project.Source) { file.IR() }) / 2
			if mode == "bound" {
				cpuTime(pass, func(file *project.Source) { resolve.Of(pass.Project).Bindings(file.IR()) })
			}
			judge, _ := judgeFiles(pass)
			spent[mode] += cpuTime(pass, func(file *project.Source) { judge(file) })
		}
	}
	b.ReportMetric(100*spent["bound"].Seconds()/spent["parse"].Seconds(), "%-of-parsing")
	b.ReportMetric(100*spent["alone"].Seconds()/spent["parse"].Seconds(), "%-alone")
}

func passOver(b *testing.B, root string) *check.Pass {
	checkout, err := repo.Open(root)
	if err != nil {
		b.Fatal(err)
	}
	paths, err := checkout.List()
	if err != nil {
		b.Fatal(err)
	}
	pass := &check.Pass{Project: project.New(checkout), Policy: checktest.NewPass(b, nil).Policy}
	for _, path := range paths {
		if file := pass.Project.Source(path); file.Language != "" && !layout.IsVendored(path) && file.Err() == nil {
			pass.Files = append(pass.Files, file)
		}
	}
	return pass
}

func cpuTime(pass *check.Pass, work func(*project.Source)) time.Duration {
	now := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	start := now()
	for _, file := range pass.Files {
		work(file)
	}
	return now() - start
}
