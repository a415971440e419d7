package testrun

import (
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
)

// lineHits says, by file as a report names it, whether each executable line ran.
type lineHits map[string]map[int]bool

func (h lineHits) add(file string, line int, hit bool) {
	if h[file] == nil {
		h[file] = map[int]bool{}
	}
	if line > 0 {
		h[file][line] = h[file][line] || hit
	}
}

func parseLCOV(raw []byte) lineHits {
	hits, file := lineHits{}, ""
	for line := range strings.Lines(string(raw)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":"); key {
		case "SF":
			file = value
			hits.add(file, 0, false)
		case "DA":
			fields := append(strings.Split(value, ","), "0")
			number, _ := strconv.Atoi(fields[0]) // a line of 0 is left out
			hits.add(file, number, fields[1] != "0")
		}
	}
	return hits
}

// xmlCoverage is a Cobertura report, or one of JaCoCo's.
type xmlCoverage struct {
	Sources []string `xml:"sources>source"`
	Classes []struct {
		File  string `xml:"filename,attr"`
		Lines []struct {
			Number int    `xml:"number,attr"`
			Hits   string `xml:"hits,attr"`
		} `xml:"lines>line"`
	} `xml:"packages>package>classes>class"`
	Packages []struct {
		Name  string `xml:"name,attr"`
		Files []struct {
			Name  string `xml:"name,attr"`
			Lines []struct {
				Number  int `xml:"nr,attr"`
				Covered int `xml:"ci,attr"`
			} `xml:"line"`
		} `xml:"sourcefile"`
	} `xml:"package"`
}

// parseCoverage reads LCOV, Cobertura or JaCoCo. The files' names may be relative to any of roots.
func parseCoverage(raw []byte) (hits lineHits, roots []string, err error) {
	if !bytes.HasPrefix(bytes.TrimLeft(raw, "\uFEFF \t\r\n"), []byte("<")) {
		return parseLCOV(raw), nil, nil
	}
	var report xmlCoverage
	err, hits = decodeXML(raw, &report), lineHits{}
	for _, class := range report.Classes {
		hits.add(class.File, 0, false)
		for _, line := range class.Lines {
			hits.add(class.File, line.Number, line.Hits != "0" && line.Hits != "")
		}
	}
	for _, pkg := range report.Packages {
		for _, file := range pkg.Files {
			name := path.Join(pkg.Name, file.Name)
			hits.add(name, 0, false)
			for _, line := range file.Lines {
				hits.add(name, line.Number, line.Covered > 0)
			}
		}
	}
	return hits, report.Sources, err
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
