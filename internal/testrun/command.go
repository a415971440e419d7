package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

// runCommand runs the project's own command, and reads the reports that it names.
func (j *job) runCommand(ctx context.Context) error {
	isReport := func(file string) bool { return j.config.JUnit.Match(file) || j.config.Coverage.Match(file) }
	if err := j.removeStale(isReport); err != nil {
		return err
	}
	end, err := j.start(ctx, process{args: shell(j.config.Command)})
	if err != nil {
		return err
	}
	complete := j.readJUnit(j.find(j.config.JUnit.Match))
	if !complete && end.status == notFound {
		return j.missingProgram(end)
	}
	if !complete {
		end.output += fmt.Sprintf("\nit wrote no report that matches %s", j.config.JUnit)
	}
	j.conclude(end, complete)
	if reports := j.find(j.config.Coverage.Match); len(reports) == 0 {
		j.unmeasured("the command wrote no report that coverage in " + ConfigFile + " names")
	} else if j.coverage {
		j.readCoverage(j.session.Dir, reports...)
	}
	return nil
}

// find returns the files now in the package that match by their paths within it.
func (j *job) find(matches func(file string) bool) []string {
	files, _ := listFiles(j.session.tree) // what cannot be listed is a report that is missing
	return slices.DeleteFunc(files, func(file string) bool { return !within(j.Dir, file) || !matches(j.local(file)) })
}

// removeStale removes the reports of earlier runs, and any that were committed.
func (j *job) removeStale(isReport func(file string) bool) error {
	var err error
	for _, file := range j.find(isReport) {
		err = errors.Join(err, os.Remove(filepath.Join(j.session.Dir, file)))
	}
	return err
}

// readJUnit records the tests of reports, and says whether there were any reports.
func (j *job) readJUnit(reports []string) bool {
	for _, report := range reports {
		var root junitSuite
		raw, err := readInside(j.session.Dir, report)
		if err = cmp.Or(err, decodeXML(raw, &root)); err != nil {
			j.fault(Fault{Kind: Crash, Message: fmt.Sprintf("%s is not a whole JUnit report: %v", report, err)})
			continue
		}
		root.each(func(suite junitSuite, c junitCase) {
			test := j.locate(report, c.Name, cmp.Or(c.File, suite.File), c.Class, suite.Name)
			test.Outcome, test.Message = c.outcome()
			j.add(test)
		})
	}
	return len(reports) > 0
}

// locate finds the file and suites of a test from the names that a report has for
// them: paths, or dotted names that start with a file's.
func (j *job) locate(report, name string, holders ...string) Test {
	test := Test{File: j.Dir, Name: name}
	for _, holder := range slices.DeleteFunc(holders, func(holder string) bool { return holder == "" }) {
		file, suites := j.sourceOf(holder, report)
		if file == "" {
			test.Suites = []string{holder}
			continue
		}
		test.File, test.Suites = file, suites
		if cut := strings.IndexAny(name, "([{"); cut > 0 && layout.Language(file) != ir.JavaScript {
			test.Name, test.Case = name[:cut], strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name[cut:], "()"), "["), "]")
			if _, row, isRow := strings.Cut(test.Case, ")["); isRow {
				test.Case = row
			}
		}
		break
	}
	return test
}

// sourceOf returns the file that a path or a dotted name stands for, and the classes named after it.
func (j *job) sourceOf(holder, near string) (file string, suites []string) {
	if file, inside := j.relative(holder); inside && isFile(filepath.Join(j.session.Dir, file)) {
		return file, nil
	}
	parts := strings.FieldsFunc(holder, func(char rune) bool { return char == '.' || char == '$' })
	for count := len(parts); count > 0; count-- {
		for _, extension := range []string{".java", ".py", ".kt", ".groovy", ".scala"} {
			file := j.endingIn(path.Join(parts[:count]...)+extension, near)
			if file != "" && extension == ".py" {
				return file, parts[count:]
			} else if file != "" {
				return file, parts[count-1:] // the file is named after its class
			}
		}
	}
	return "", nil
}

// endingIn returns the package's file with a path that ends so; of several, the nearest to another.
func (j *job) endingIn(suffix, near string) string {
	if j.byName == nil {
		j.byName = map[string][]string{}
		for _, file := range j.session.files {
			j.byName[path.Base(file)] = append(j.byName[path.Base(file)], file)
		}
	}
	found := ""
	for _, file := range j.byName[path.Base(suffix)] {
		module, _, _ := strings.Cut(file, "/src/")
		if within(j.Dir, file) && strings.HasSuffix("/"+file, "/"+suffix) && (found == "" || within(module, near)) {
			found = file
		}
	}
	return found
}

func (j *job) readCoverage(dir string, reports ...string) {
	for _, report := range reports {
		raw, err := readInside(dir, report)
		hits, roots, parseErr := parseCoverage(raw)
		if err = cmp.Or(err, parseErr); err != nil {
			j.unmeasured(fmt.Sprintf("cannot read %s: %v", report, err))
		} else if len(hits) == 0 {
			j.unmeasured(report + " names no file")
		}
		for name, lines := range hits {
			file := j.endingIn(name, report)
			for _, root := range append(roots, "") {
				if candidate, inside := j.relative(filepath.Join(strings.TrimSpace(root), name)); inside && exists(j.session.tree, candidate) {
					file = candidate
					break
				}
			}
			if file != "" {
				j.cover(filepath.Join(j.session.Dir, file), lines)
			}
		}
	}
}
