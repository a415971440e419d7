package cleanup

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// reference is a place where a document names a file or a symbol.
type reference struct {
	text   string
	kind   referenceKind
	offset int
}

type referenceKind int

const (
	aLink referenceKind = iota
	aPath
	aName
)

// historyDocs tell of what was, or of what is to come.
const historyDocs strs.List = "changelog changes history news release migrat upgrad deprecat roadmap todo proposal rfc adr/ specs/ plans/ blog/ .changeset/ template license"

var (
	linkPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\]\(([^()\s#?:<>{}$*]+\.\w{1,5})(?:[#?][^()\s]*)?(?: "[^"]*")?\)`)
	})
	pathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_.-]+(/[\pL\pN_.-]+)+\.[a-z]{1,5}$`) })
	namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*([.#][A-Za-z_]\w*)*(\([^()]*\))?$`) })
)

// isManual reports whether a file documents the project as it is.
func isManual(file string) bool {
	return strs.HasSuffix(file, ".md", ".markdown", ".rst", ".adoc") && !historyDocs.OccursIn(strings.ToLower(file)) && !layout.IsTest(file)
}

// referencesIn finds the links and the inline code of a document, outside its code blocks.
func referencesIn(source *project.Source) []reference {
	if !isManual(source.Path) {
		return nil
	}
	var found []reference
	var examples strings.Builder
	offset, fenced := 0, false
	for line := range strings.Lines(source.Text().Source) {
		if strs.HasPrefix(strings.TrimLeft(line, " \t>"), "```", "~~~") {
			fenced = !fenced
		}
		if fenced || strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") {
			examples.WriteString(line)
		} else if strings.Contains(line, "`") || strings.Contains(line, "](") {
			found = append(found, referencesOn(line, offset)...)
		}
		offset += len(line)
	}
	// What a document's own examples spell out is the reader's to write.
	return slices.DeleteFunc(found, func(r reference) bool {
		name, _, _ := strings.Cut(r.text, "(")
		return r.kind != aLink && strings.Contains(examples.String(), ir.LastPart(path.Base(strings.TrimSuffix(name, path.Ext(r.text)))))
	})
}

// hypotheticalWords words show that a line tells of something that need not exist.
const hypotheticalWords strs.List = "e.g. example instance create Create add Add new removed renamed formerly deprecated longer generate such your Your would 例如 创建 新建"

func referencesOn(line string, offset int) []reference {
	var found []reference
	supposes := hypotheticalWords.Any(func(word string) bool {
		return hasWord(line, word) || (word[0] >= utf8.RuneSelf && strings.Contains(line, word))
	})
	for index, part := range strings.Split(strings.ReplaceAll(line, "``", "` "), "`") {
		code := strings.TrimSpace(part)
		switch at := offset + strings.Index(part, code); {
		case index%2 == 0 && strings.Contains(part, "]("):
			for _, match := range linkPattern().FindAllStringSubmatchIndex(part, -1) {
				found = append(found, reference{part[match[2]:match[3]], aLink, offset + match[2]})
			}
		case index%2 == 0 || supposes:
		case strings.Contains(code, "/") && pathPattern().MatchString(code):
			found = append(found, reference{code, aPath, at})
		case strings.ContainsAny(code, ".#(") && namePattern().MatchString(code):
			found = append(found, reference{code, aName, at})
		}
		offset += len(part) + 1
	}
	return found
}

// docChecker looks up what documents refer to.
type docChecker struct {
	*usage
	// byBase has the paths of each file name, and stems the name of each Python module and Go package.
	byBase map[string][]string
	stems  map[string]bool
	// declared are the names of definitions.
	declared *keySet
}

func staleDocs(u *usage) []finding.Finding {
	var found []finding.Finding
	c := sync.OnceValue(func() *docChecker { return newDocChecker(u) })
	for index := range u.summaries {
		source := u.summaries[index].source
		for _, r := range u.summaries[index].references {
			if message := c().missing(source.Path, r); message != "" {
				found = append(found, staleDoc.In(placeOf(source, r.offset, len(r.text)), message))
			}
		}
	}
	return found
}

func newDocChecker(u *usage) *docChecker {
	c := &docChecker{usage: u, byBase: map[string][]string{}, stems: map[string]bool{}, declared: newKeySet(len(u.paths))}
	for _, file := range u.paths {
		c.byBase[path.Base(file)] = append(c.byBase[path.Base(file)], file)
	}
	for index := range u.summaries {
		s := &u.summaries[index]
		if c.declared.addAll(s.declares); s.source.Language == ir.Go {
			c.stems[path.Base(path.Dir(s.source.Path))] = true
		} else if s.source.Language == ir.Python {
			c.stems[stemOf(s.source.Path)] = true
		}
	}
	return c
}

// missing says what a reference lacks, or returns "".
func (c *docChecker) missing(doc string, r reference) string {
	if r.kind == aName {
		if name := c.missingName(r.text); name != "" {
			return "No code defines or uses `" + name + "`."
		}
		return ""
	}
	target, err := url.PathUnescape(r.text)
	if err != nil || c.exists(doc, target) || !c.shouldExist(doc, target, r.kind) {
		return ""
	}
	return "There is no file " + target + "."
}

func (c *docChecker) exists(doc, target string) bool {
	tail := "/" + strings.TrimLeft(path.Clean(target), "./")
	return c.project.Has(path.Join(path.Dir(doc), target)) || c.isFolder(path.Join(path.Dir(doc), target)) || c.isFolder(target) ||
		slices.ContainsFunc(c.byBase[path.Base(target)], func(file string) bool { return strings.HasSuffix("/"+file, tail) || file == target })
}

func (c *docChecker) isFolder(folder string) bool {
	index, _ := slices.BinarySearch(c.paths, folder+"/")
	return index < len(c.paths) && strings.HasPrefix(c.paths[index], folder+"/")
}

// linkedFiles are, besides code and documents, those that a link expects in the repository.
const linkedFiles strs.List = ".png .svg .jpg .gif .yml .yaml .json .toml .txt"

// shouldExist leaves out what a site's generator, a build or the user makes.
func (c *docChecker) shouldExist(doc, target string, kind referenceKind) bool {
	source := layout.IsCode(target) || strs.HasSuffix(target, ".md", ".rst")
	if pathHas(path.Dir(target), "dist build target out node_modules generated") || strings.Contains(target, "local") {
		return false
	}
	if kind == aLink {
		return target[0] != '/' && !strings.HasPrefix(path.Join(path.Dir(doc), target), "..") && (source || linkedFiles.HasSuffixOf(target))
	}
	first, _, _ := strings.Cut(path.Clean(target), "/")
	return source && first != ".." && (c.isFolder(first) || c.isFolder(path.Join(path.Dir(doc), first)))
}

// missingName returns the last part of a call or a member that should be the project's and is not.
func (c *docChecker) missingName(code string) string {
	dotted, _, called := strings.Cut(strings.ReplaceAll(code, "#", "."), "(")
	parts := strings.Split(dotted, ".")
	name := parts[len(parts)-1]
	if len(parts) == 1 && (!called || !compound(name)) {
		return ""
	}
	if len(parts) > 1 {
		owner := parts[len(parts)-2]
		ours := (strs.IsCapitalised(owner) && c.declared.has(asDeclared.key(owner))) || (c.stems[owner] && c.stems[parts[0]])
		if !ours || (!called && !compound(name)) {
			return ""
		}
	}
	if hash := hashOf(name); c.stems[name] || c.declared.has(asDeclared.keyOf(hash)) || c.mentioned.has(inCode.keyOf(hash)) || c.mentioned.has(inText.keyOf(hash)) {
		return ""
	}
	return name
}
