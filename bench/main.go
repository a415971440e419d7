// Command bench times each feature of lingflow through each interface, on a
// project and on ten times as much, beside the peers that are on PATH.
//
//	go run ./bench [-only REGEXP] [-runs N] [-semgrep RULES] PROJECT
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

const module = "github.com/lingflow/lingflow"

var (
	only         = flag.String("only", "", "time only the rows whose feature and interface match this")
	runs         = flag.Int("runs", 3, "take the best of so many runs")
	semgrepRules = flag.String("semgrep", "", "the rules to run Semgrep with; without them it is left out")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./bench [flags] PROJECT")
	}
	if err := benchmark(flag.Arg(0), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func benchmark(project string, out io.Writer) error {
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "lingflow-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := isolate(scratch); err != nil {
		return err
	}
	small, errSmall := newInput(filepath.Join(scratch, "small"), project, 1)
	large, errLarge := newInput(filepath.Join(scratch, "large"), project, 10)
	if err := errors.Join(errSmall, errLarge); err != nil {
		return err
	}

	fmt.Fprintf(out, "%d and %d lines. CPU ms, with wall ms in brackets.\n\n", small.lines, large.lines)
	fmt.Fprintln(out, "| Feature | Through | Small | Ten times | Growth | Peer's time over ours |\n|---|---|---|---|---|---|")
	var ours [2]cost
	for _, row := range rows() {
		if !chosen.MatchString(row.feature+" "+row.face) || row.applies != nil && !row.applies(small) {
			continue
		}
		first, errSmall := row.measure(small)
		second, errLarge := row.measure(large)
		if err := errors.Join(errSmall, errLarge); err != nil {
			return fmt.Errorf("%s through %s: %w", row.feature, row.face, err)
		}
		lead := ""
		if row.applies == nil {
			ours = [2]cost{first, second}
		} else if ours[0].cpu > 0 {
			lead = fmt.Sprintf("%.2fx, %.2fx", first.over(ours[0]), second.over(ours[1]))
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %.1fx | %s |\n", row.feature, row.face, first, second, second.over(first), lead)
	}
	return nil
}

// isolate builds the programs, and leaves this process an empty home and no other setting but PATH.
func isolate(scratch string) error {
	bin := filepath.Join(scratch, "bin")
	if _, err := execute(".", "", "go", "build", "-ldflags=-s", "-o", bin+"/", module+"/bench/empty", module+"/cmd/lingflow"); err != nil {
		return err
	}
	path := bin + string(os.PathListSeparator) + os.Getenv("PATH")
	os.Clearenv()
	return errors.Join(os.Setenv("PATH", path), os.Setenv("HOME", filepath.Join(scratch, "home")), os.Mkdir(filepath.Join(scratch, "home"), 0o700))
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

type cost struct{ cpu, wall time.Duration }

func (c cost) over(other cost) float64 { return c.cpu.Seconds() / other.cpu.Seconds() }

func (c cost) String() string {
	return fmt.Sprintf("%.1f (%.1f)", 1000*c.cpu.Seconds(), 1000*c.wall.Seconds())
}

// measure returns the least that the row's work takes. Processes count once they have ended.
func (r row) measure(in *input) (best cost, err error) {
	for run := range *runs {
		if r.before != nil {
			if err := r.before(in); err != nil {
				return best, err
			}
		}
		started, spent := time.Now(), r.spent()
		if err := r.work(in); err != nil {
			return best, err
		}
		if took := (cost{r.spent() - spent, time.Since(started)}); run == 0 || took.cpu < best.cpu {
			best = took
		}
	}
	return best, nil
}

// spent returns the CPU time of this process's children, and of the process itself where it does the work.
func (r row) spent() time.Duration {
	var own, children syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children) // it fails only on a wrong argument
	if r.face == goAPI {
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own)
	}
	return time.Duration(own.Utime.Nano() + own.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano())
}
