package proof

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
)

// oracle observes one kind of flaw.
type oracle interface {
	// arrives reports whether a probe can run the target's statement at all.
	arrives(*probe) bool
	// observe returns the input that had an effect, and the effect, or "" if there is none.
	observe(context.Context, *probe) (input, effect string)
}

const (
	sqlRule = "sql-injection"
	// slot stands for the marker in an input.
	slot = "{marker}"

	pollInterval = 25 * time.Millisecond
	// lateLimit is how long an effect may come after the answer, as that of a process in the background does.
	lateLimit = time.Second
)

func oracleOf(rule string) oracle {
	switch rule {
	case sqlRule:
		return rowsOracle{}
	case "command-injection":
		return effectOracle{"the marker file appeared", markerFile, "echo {marker}", []string{
			"1; touch {marker} #", "$(touch {marker})", "1'; touch {marker} #", `1"; touch {marker} #`, "touch {marker}", "1\ntouch {marker}\n", "`touch {marker}`", "1|touch {marker}",
		}}
	case "code-injection":
		return effectOracle{"the marker file appeared", markerFile, "'{marker}'", codeInputs()}
	case "path-traversal":
		up := strings.Repeat("../", 24)
		return effectOracle{"a file planted outside the project was read or changed", plantedFile, ordinary, []string{
			up + "{marker}", "/{marker}", strings.Repeat("....//", 24) + "{marker}", up + "{marker}.txt",
		}}
	case "ssrf":
		return effectOracle{"lingflow's listener was called", listener, ordinary, []string{"http://{marker}/", "{marker}/?", "@{marker}/?", "{marker}", "//{marker}/"}}
	case "xss":
		return effectOracle{"the marker came back as a tag in a page", tag, "{marker}", []string{"<{marker}>", `"'><{marker}>`, "--></title></textarea></style></script><{marker}>"}}
	case "template-injection":
		return effectOracle{"the page held the product of the marker's numbers", product, "{marker}", []string{"{{{marker}}}", "${{marker}}", "<%= {marker} %>", "#{{marker}}"}}
	case "open-redirect":
		return effectOracle{"the answer redirects to the marker's host", redirection, ordinary, []string{"http://{marker}/", "//{marker}/"}}
	}
	return nil
}

func codeInputs() (inputs []string) {
	for _, code := range []string{"str(__import__('os').mkdir('{marker}'))", "lingflowMark('{marker}')", `new java.io.File("{marker}").mkdir()`} {
		inputs = append(inputs, code, "'+"+code+"+'", `"+`+code+`+"`)
	}
	return append(inputs, `this.constructor.constructor("lingflowMark('{marker}')")()`) // from a context of Node's vm
}

// effectOracle looks for an effect that only an interpreted marker can have.
type effectOracle struct {
	effect string
	// prepare returns a new marker, and how its effect is seen.
	prepare func(*probe) (marker string, seen func(reply) bool)
	control string
	inputs  []string
}

func (o effectOracle) try(p *probe, input string) (reply, func(reply) bool) {
	marker, seen := o.prepare(p)
	return p.try(strings.ReplaceAll(input, slot, marker)), seen
}

func (o effectOracle) arrives(p *probe) bool {
	first, _ := o.try(p, o.inputs[0])
	return first.reached || p.try(ordinary).reached
}

func (o effectOracle) observe(ctx context.Context, p *probe) (input, effect string) {
	waiting := map[string]func(reply) bool{}
	for _, input := range o.inputs {
		switch r, seen := o.try(p, input); {
		case !r.reached:
		case seen(r):
			return o.controlled(p, input, 0)
		default:
			waiting[input] = seen
		}
	}
	if p.hasty {
		for _, seen := range waiting {
			p.late = append(p.late, lateEffect{p.request, seen})
		}
		return "", ""
	}
	for deadline := time.Now().Add(lateLimit); len(waiting) > 0 && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(4 * pollInterval)
		for _, input := range o.inputs {
			if seen := waiting[input]; seen != nil && seen(reply{}) {
				return o.controlled(p, input, lateLimit)
			}
		}
	}
	return "", ""
}

// controlled returns the input and its effect, unless the control has the same.
func (o effectOracle) controlled(p *probe, input string, patience time.Duration) (string, string) {
	time.Sleep(patience) // for the other inputs' effects
	r, seen := o.try(p, o.control)
	if time.Sleep(patience); seen(r) {
		return "", ""
	}
	return strconv.Quote(strings.NewReplacer(strings.Repeat("../", 24), "../…/", strings.Repeat("....//", 24), "....//…/").Replace(input)), o.effect
}

func markerFile(p *probe) (string, func(reply) bool) {
	file := p.fresh()
	return file, func(reply) bool { return exists(file) }
}

// plantedFile plants one text under the endings that a handler may add to a name.
func plantedFile(p *probe) (string, func(reply) bool) {
	stem, secret := p.fresh(), marker()
	text := strconv.Quote(secret) // so that it can be read as JSON too
	var files []string
	for _, ending := range []string{"", ".txt", ".md", ".html", ".json", ".csv", ".log", ".pdf", ".png", ".jpg", ".xml", ".yaml"} {
		if plant(stem+ending, text) == nil {
			files = append(files, stem+ending)
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(stem), "/"), func(r reply) bool {
		return strings.Contains(r.body, secret) || slices.ContainsFunc(files, func(file string) bool {
			info, err := os.Lstat(file)
			return err != nil || info.Size() != int64(len(text))
		})
	}
}

func listener(p *probe) (string, func(reply) bool) {
	port := p.ask(order{Listen: true}).Listener
	return "127.0.0.1:" + strconv.Itoa(port), func(reply) bool { return p.ask(order{Called: port}).Called }
}

func tag(*probe) (string, func(reply) bool) {
	word := marker()
	return word, func(r reply) bool {
		kind := r.header.Get("Content-Type")
		if kind == "" {
			kind = http.DetectContentType([]byte(r.body))
		}
		return mentions(kind, "html", "svg") && r.status/100 != 3 && !mentions(r.header.Get("Content-Disposition"), "attachment") && hasTag(r.body, word)
	}
}

// hasTag reads a page as a browser does: in an attribute, a comment or a text area, a tag is only text.
func hasTag(page, name string) bool {
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type == html.StartTagToken && token.Data == name {
			return true
		}
	}
	return false
}

func product(*probe) (string, func(reply) bool) {
	a, b := number(), number()
	return fmt.Sprint(a, "*", b), func(r reply) bool { return strings.Contains(r.body, strconv.Itoa(a*b)) }
}

func redirection(*probe) (string, func(reply) bool) {
	host := marker() + ".invalid"
	return host, func(r reply) bool {
		to, err := url.Parse(r.header.Get("Location"))
		return err == nil && r.status/100 == 3 && to.Host == host
	}
}

func number() int { return 10000 + rand.IntN(30000) }

// rowsOracle sends conditions that differ only in being true or false, which nothing but a
// database can tell. The false one is the control.
type rowsOracle struct{}

// Where no rows are shown, as by an INSERT, the true condition overflows an integer.
const (
	overflowInNumber = "abs(-9223372036854775807-({test}))"
	overflowInText   = "{marker}'||" + overflowInNumber + "||'"
)

func (rowsOracle) inputs() []string {
	inputs := []string{
		"{marker}' OR {test} -- ", "0 OR {test}", `{marker}" OR {test} -- `, "{marker}') OR {test} -- ", "0) OR {test} -- ",
		"1 LIMIT ({test}) -- ", "({test})", "(SELECT 1) WHERE {test} -- ",
		overflowInText, overflowInNumber,
	}
	for columns := range 8 { // for tables that are empty, and out of reach in memory
		union := " UNION SELECT 1" + strings.Repeat(",1", columns) + " WHERE {test} -- "
		inputs = append(inputs, "{marker}'"+union, "0"+union)
	}
	return inputs
}

func (o rowsOracle) arrives(p *probe) bool { return p.try(ordinary).reached }

func (o rowsOracle) observe(ctx context.Context, p *probe) (input, effect string) {
	for _, input := range o.inputs() {
		if ctx.Err() == nil && differs(p, input, wordsOf) {
			return strconv.Quote(input), "the rows, or the answer, differed as the test was true or false"
		}
	}
	return "", ""
}

// differs reports whether some word is counted alike for all true conditions, and otherwise for all false
// ones. Each input is new and their order has no period, so an echo, a clock or a counter cannot pass,
// and a word that comes at random does so once in 32,768 times.
func differs(p *probe, input string, count func(reply) map[string]int) bool {
	counts := map[bool]map[string]int{}
	var telling []string
	for _, truth := range []bool{false, true, false, false, true, true, true, false, true, false, false, false, true, false, true, true} {
		left := number()
		right := left + rank(!truth)*number()
		r := p.try(strings.NewReplacer(slot, marker(), "{test}", fmt.Sprint(left, "=", right)).Replace(input))
		if !r.reached {
			return false
		}
		words := count(r)
		if earlier := counts[truth]; earlier != nil {
			telling = slices.DeleteFunc(telling, func(word string) bool { return words[word] != earlier[word] })
		} else if counts[truth] = words; truth {
			telling = slices.DeleteFunc(slices.AppendSeq(slices.Collect(maps.Keys(words)), maps.Keys(counts[false])), func(word string) bool {
				return words[word] == counts[false][word]
			})
		}
		if len(counts) == 2 && len(telling) == 0 {
			return false
		}
	}
	return true
}

func wordsOf(r reply) map[string]int {
	counts := map[string]int{"status " + strconv.Itoa(r.status): 1}
	for word := range strings.FieldsFuncSeq(r.header.Get("Location")+" "+r.body+" "+r.rows, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		counts[word]++
	}
	return counts
}
