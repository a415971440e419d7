package mutate

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/testrun"
)

// maxBuilds bounds the rounds in which compilers report their errors.
const maxBuilds = 8

// build traces the tests, and drops mutants until the code compiles.
func (e *experiment) build(ctx context.Context, harness testrun.Harness, mutants []*candidate) (*testrun.Trace, error) {
	for round := 1; ; round++ {
		trace, err := harness.Trace(ctx)
		if err != nil || round == maxBuilds || !dropNamed(trace.Failure, mutants) {
			return trace, err
		}
		if err := e.print(mutants); err != nil {
			return nil, err
		}
	}
}

// print writes the mutants' files, leaving out those that do not compile.
func (e *experiment) print(mutants []*candidate) error {
	for _, own := range byFile(mutants) {
		file := own[0].Node.File()
		own = slices.DeleteFunc(own, func(mutant *candidate) bool { return mutant.verdict == dropped })
		for name, text := range printFile(file, own, len(e.mutants)+1) {
			if err := e.root.WriteFile(name, []byte(text), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

var errorPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s:]+\.(?:go|java)):\[?(\d+)`) })

// dropNamed drops the mutants that a compiler's errors point into, and reports whether there were any.
func dropNamed(output string, mutants []*candidate) bool {
	printed := slices.DeleteFunc(slices.Clone(mutants), func(mutant *candidate) bool { return mutant.verdict == dropped })
	found := false
	for _, place := range errorPlace().FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(place[2]) // only digits
		var inCopy, inSwitch []*candidate
		for _, mutant := range printed {
			if !strings.HasSuffix("/"+mutant.path(), "/"+path.Clean(place[1])) {
				continue
			}
			if mutant.own.holds(line) {
				inCopy = append(inCopy, mutant)
			} else if mutant.around.holds(line) {
				inSwitch = append(inSwitch, mutant)
			}
		}
		if inCopy == nil {
			inCopy = inSwitch
		}
		for _, mutant := range inCopy {
			mutant.verdict, found = dropped, true
		}
	}
	return found
}
