package testrun

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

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
			test := j.identify(report, c.Name, cmp.Or(c.File, suite.File), c.Class, suite.Name)
			test.Outcome, test.Message = c.outcome()
			j.add(test)
		})
	}
	return len(reports) > 0
}

// identify finds the file and suites of a test from the names that a report has for
// them: paths, or dotted names that start with a file's.
func (j *job) identify(report, name string, holders ...string) Test {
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
	found := ""
	for _, file := range j.session.byName()[path.Base(suffix)] {
		module, _, _ := strings.Cut(file, "/src/")
		if layout.Within(j.Dir, file) && strings.HasSuffix("/"+file, "/"+suffix) && (found == "" || layout.Within(module, near)) {
			found = file
		}
	}
	return found
}

// junitSuite is a testsuite, or the testsuites around several.
type junitSuite struct {
	Name   string       `xml:"name,attr"`
	File   string       `xml:"file,attr"`
	Suites []junitSuite `xml:"testsuite"`
	Cases  []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name     string         `xml:"name,attr"`
	Class    string         `xml:"classname,attr"`
	File     string         `xml:"file,attr"`
	Failures []junitProblem `xml:"failure"`
	Errors   []junitProblem `xml:"error"`
	Skipped  []junitProblem `xml:"skipped"`
	// Surefire writes these for a test that passed when it was run again.
	FlakyFailures []junitProblem `xml:"flakyFailure"`
	FlakyErrors   []junitProblem `xml:"flakyError"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (c junitCase) outcome() (Outcome, string) {
	switch problems := slices.Concat(c.Failures, c.Errors); {
	case len(problems) > 0:
		if strings.Contains(problems[0].Text, problems[0].Message) {
			return Failed, problems[0].Text
		}
		return Failed, problems[0].Message + "\n" + problems[0].Text
	case len(c.Skipped) > 0:
		return Skipped, ""
	case len(c.FlakyFailures)+len(c.FlakyErrors) > 0:
		return Flaky, ""
	}
	return Passed, ""
}

// each visits every case with the suite that holds it.
func (s junitSuite) each(visit func(junitSuite, junitCase)) {
	for _, c := range s.Cases {
		visit(s, c)
	}
	for _, inner := range s.Suites {
		inner.each(visit)
	}
}

func decodeXML(raw []byte, out any) error {
	// Runners copy tests' output, escape codes included, which XML does not allow.
	raw = bytes.Map(func(char rune) rune {
		if char < ' ' && !strings.ContainsRune("\t\r\n", char) {
			return -1
		}
		return char
	}, raw)
	decoder := xml.NewDecoder(bytes.NewReader(raw))
	// Bytes that are not UTF-8 have just been replaced, whatever the declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(out)
}
