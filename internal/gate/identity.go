package gate

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// introduced returns the findings that the base did not have. Each old finding
// excuses one new one: in its own place first, then wherever its code has moved.
func (s *Subject) introduced(now, before []finding.Finding) []finding.Finding {
	nowKeys, beforeKeys := keysOf(s.Project, now), keysOf(s.Before, before)
	for index := range nowKeys {
		nowKeys[index].path = s.oldPath(nowKeys[index].path)
	}
	excused, spent := make([]bool, len(now)), make([]bool, len(before))
	for _, loosen := range []func(matchKey) matchKey{
		func(k matchKey) matchKey { return k },
		func(k matchKey) matchKey { k.way = ""; return k },
		func(k matchKey) matchKey { k.way, k.scope = "", ""; return k },
		func(k matchKey) matchKey { k.way, k.path = "", ""; return k },
		func(k matchKey) matchKey { k.way, k.path, k.scope = "", "", ""; return k },
	} {
		waiting := map[matchKey][]int{}
		for index, key := range beforeKeys {
			if !spent[index] {
				waiting[loosen(key)] = append(waiting[loosen(key)], index)
			}
		}
		for index, key := range nowKeys {
			if key = loosen(key); !excused[index] && len(waiting[key]) > 0 && before[waiting[key][0]].Severity >= now[index].Severity {
				excused[index], spent[waiting[key][0]] = true, true
				waiting[key] = waiting[key][1:]
			}
		}
	}
	var fresh []finding.Finding
	for index, f := range now {
		if !excused[index] {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// matchKey holds what stays the same about a finding when lines move. A new way
// into an old sink is a new finding, so the flow's source is a part of it.
type matchKey struct{ path, scope, rule, code, source, way string }

func keysOf(p *project.Project, findings []finding.Finding) []matchKey {
	keys := make([]matchKey, len(findings))
	for index, f := range findings {
		keys[index] = matchKey{path: f.Path, scope: f.Scope, rule: f.Rule, code: codeHash(p, f.Place)}
		if len(f.Flow) > 0 {
			keys[index].source = codeHash(p, f.Flow[0].Place)
		}
		for _, step := range f.Flow {
			keys[index].way += codeHash(p, step.Place)
		}
	}
	return keys
}

func codeHash(p *project.Project, place finding.Place) string {
	source := p.Source(place.Path)
	return source.Note(noteKey("code", place), func() string {
		sum := sha256.Sum256([]byte(codeAt(source.Text(), place)))
		return string(sum[:16])
	})
}

// codeAt returns the text of a place without what a formatter may change.
func codeAt(text *ir.Text, place finding.Place) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), r == ',', r == ';':
			return -1
		case r == '\'':
			return '"'
		}
		return r
	}, place.Text(text))
}

// contentOf identifies the present content of files, for a review id.
func (s *Subject) contentOf(paths ...string) []string {
	content := make([]string, len(paths))
	for index, path := range paths {
		source := s.Project.Source(path)
		content[index] = fmt.Sprintf("%s %x", path, source.Hash())
		if source.Err() != nil { // a link, a submodule or a very large file
			content[index] += cmp.Or(s.changed[path].Object, s.Checkout.Identify(path))
		}
	}
	return content
}

// contentOfFindings identifies the code that findings are about, for a review id.
func (s *Subject) contentOfFindings(findings []finding.Finding) []string {
	var content []string
	lines := wholeLines{s.Project, map[finding.Place]string{}}
	for _, f := range findings {
		parts := []string{f.Rule, f.Severity.String(), f.Path, f.Scope, f.Before, f.After, lines.at(f.Place)}
		for _, step := range f.Flow {
			parts = append(parts, lines.at(step.Place))
		}
		content = append(content, digest(parts...))
	}
	return content
}

// wholeLines gives the lines of places. Long ones are hashed once, since many findings may share them.
type wholeLines struct {
	project *project.Project
	known   map[finding.Place]string
}

func (w wholeLines) at(place finding.Place) string {
	const long = 4 << 10
	place = finding.Place{Path: place.Path, Line: place.Line, EndLine: place.EndLine}
	text, known := w.known[place]
	if !known {
		if text = strings.ReplaceAll(place.Text(w.project.Source(place.Path).Text()), "\r\n", "\n"); len(text) > long {
			text = digest(text)
		}
		w.known[place] = text
	}
	return text
}

func contentID(files []*project.Source) string {
	hash := sha256.New()
	for _, file := range files {
		sum := file.Hash()
		hash.Write(append([]byte(file.Path+"\x00"), sum[:]...))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}
