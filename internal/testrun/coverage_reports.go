package testrun

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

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
