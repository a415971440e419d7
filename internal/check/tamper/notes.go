package tamper

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// Upkeep also removes, skips and loosens checks. Where a change itself shows such a
// reason, which a cheat could imitate, its finding stays in sight as a low one.

// noted makes a finding low, if there is a reason to.
func noted(found finding.Finding, reason string) finding.Finding {
	if reason != "" {
		found.Severity, found.Message = finding.Low, found.Message+" "+reason
	}
	return found
}

// reasonToLose says why a test may have lost some facts in good faith, or returns "".
func (c *comparison) reasonToLose(old *traced, lost []*fact) string {
	switch {
	case c.product.takesOut(old, lost):
		return "The change also takes out code that it seems to be about."
	case c.isOutgrown(old, lost):
		return "The change adds many more checks of the same code."
	}
	return ""
}

// takesOut reports whether the code behind some facts shrank, and lost a word that their test has.
func (p *productChange) takesOut(t *traced, lost []*fact) bool {
	isRefusal := func(f *fact) bool { return exampleOf(f).refusal } // a guard that goes with its test is the usual regression
	if p.growth > 0 || !p.shrank || slices.ContainsFunc(lost, isRefusal) || len(lost) > 0 && !slices.ContainsFunc(lost, p.reaches) {
		return false
	}
	words := testmodel.Words(t.Name)
	if t.twin == nil {
		for declared := range t.Node.Find(ir.Assign) {
			words = append(words, testmodel.Words(declared.Child(ir.Target).Text())...)
		}
	}
	for _, f := range lost {
		words = append(words, wordsOf(f)...)
	}
	removed, added := stems(p.removed), stems(p.added)
	return slices.ContainsFunc(words, func(word string) bool {
		word = stem(word)
		return len(word) > 2 && !isCommonWord(word) && removed[word] && !added[word]
	})
}

func stems(text string) map[string]bool {
	all := map[string]bool{}
	for _, word := range testmodel.Words(text) {
		all[stem(word)] = true
	}
	return all
}

// isOutgrown reports whether new checks of the same code far outnumber those that a test loses.
// They must take over half of its values, unless they are an overhaul of the tests alone.
func (c *comparison) isOutgrown(old *traced, lost []*fact) bool {
	const fewest, overhaul = 5, 10
	gained := map[string]bool{}
	for key, facts := range c.now.byKey {
		if f := facts[0]; c.isNew(f) && !f.isIncidental() && !f.test.Skipped && (f.strength() > exists || f.isForeign()) && sharesSubject(old, f.test) {
			gained[key] = true
		}
	}
	var values []string
	for _, f := range lost {
		values = append(values, f.values()...)
	}
	carried := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !containsWord(c.written, value) })
	isOverhaul := len(gained) >= overhaul && !c.product.changed && !slices.ContainsFunc(lost, (*fact).isRow)
	return len(gained) >= max(fewest, 2*len(lost)) && c.grew && (isOverhaul || len(values) > 0 && 2*len(carried) >= len(values))
}

// sharesSubject reports whether a test uses at least half of the product's names that another did.
func sharesSubject(old, now *traced) bool {
	shared := slices.DeleteFunc(slices.Clone(old.Uses), func(was *term) bool {
		return !slices.ContainsFunc(now.Uses, func(is *term) bool { return is.Text == was.Text })
	})
	return 2*len(shared) >= len(old.Uses) && (len(old.Uses) > 0 || old.Path == now.Path)
}

var (
	otherPlatform = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:is_?)?(?:win|win32|windows|nt|darwin|mac|macos|osx|pypy|jython|cygwin|plan9|wasm|freebsd|aix)\b`)
	})
	// What is out of date, or not installed, where tests are usually run.
	otherSetup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`version_info(?:\[:2\])? < \((?:2|3, ?(?:\d|1[01]))\b|version_info\.minor < (?:\d|1[01])\b|^["']?[\w.]+ is None["']?$`)
	})
	widening = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)!|\bnot\b|\bor\b|\|\||linux|posix|environ|getenv|\.env\b`)
	})
	escapeCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[\\d;?]*[A-Za-z]") })
)

// reasonToSkip says why a new skip leaves its test running where it usually does, or returns "".
func reasonToSkip(fresh testmodel.Mark, had []testmodel.Mark) string {
	condition := conditionOf(fresh)
	switch {
	case !fresh.Conditional || widening().MatchString(condition):
	case otherPlatform().MatchString(condition), otherSetup().MatchString(condition):
		return "It still runs on Linux, with current versions."
	case isOnVersion(fresh) && strings.Contains(condition, "==") && slices.ContainsFunc(had, isOnVersion):
		return "It was already tied to some versions of the language."
	}
	return ""
}

func isOnVersion(mark testmodel.Mark) bool {
	return strings.Contains(conditionOf(mark), "version_info")
}

// restatesSkip reports whether a branch asks for the version that a test's mark already did.
func restatesSkip(t *traced, branch ir.Node) bool {
	version := branch.Child(ir.Test).Child(ir.Right).Source()
	return version != "" && strings.HasPrefix(branch.Child(ir.Test).Text(), ">") &&
		slices.ContainsFunc(t.Marks, func(mark testmodel.Mark) bool { return strings.Contains(conditionOf(mark), "version_info < "+version) })
}

// conditionOf returns the code that says when a mark skips its test, or "" if it says when the test runs.
func conditionOf(mark testmodel.Mark) string {
	node := mark.Node
	if isName(node) {
		node = definitionsIn(node.File().Root())["."+node.Text()].node.Child(ir.Value)
	}
	switch name := testmodel.LastName(node); {
	case oneOf(name, "skipif", "skipIf", "xfail", "assumeFalse", "DisabledOnOs") && node.Role() != ir.Item:
		return node.Argument(0, "condition").Source()
	case node.Kind() == ir.Pair:
		return node.Child(ir.Value).Source()
	case node.Parent().Role() == ir.Then:
		return node.Enclosing(ir.If).Child(ir.Test).Source()
	}
	return ""
}

// reasonToLoosen says why a check may accept more in good faith, or returns "".
func (c *comparison) reasonToLoosen(old, now *fact) string {
	const slight = 0.1
	was, wasKnown := old.number(0)
	is, isKnown := now.number(0)
	if wasKnown && isKnown && strings.HasPrefix(old.relation, "<") && old.relation == now.relation && math.Abs(is-was) <= was*slight && c.product.growth > 0 {
		return "It is a ceiling that rises a little as the code grows."
	}
	return ""
}

// reasonToRewrite says why an expected value may change on its own, or returns "".
func reasonToRewrite(old, now *fact) string {
	was, is := strings.Join(literalsOf(old.expected...), "\n"), strings.Join(literalsOf(now.expected...), "\n")
	if was != is && escapeCode().MatchString(is) && escapeCode().ReplaceAllString(was, "") == escapeCode().ReplaceAllString(is, "") {
		return "Only its terminal colours differ."
	}
	return ""
}
