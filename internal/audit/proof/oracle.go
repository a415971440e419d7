package proof

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/lingflow/lingflow/internal/strs"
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
	if p.defersWait {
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
	file := p.unusedPath()
	return file, func(reply) bool { return exists(file) }
}

// plantedFile plants one text under the endings that a handler may add to a name.
func plantedFile(p *probe) (string, func(reply) bool) {
	stem, secret := p.unusedPath(), marker()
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
	port := p.ask(relayOrder{Listen: true}).Listener
	return "127.0.0.1:" + strconv.Itoa(port), func(reply) bool { return p.ask(relayOrder{Called: port}).Called }
}

func tag(*probe) (string, func(reply) bool) {
	word := marker()
	return word, func(r reply) bool {
		kind := r.header.Get("Content-Type")
		if kind == "" {
			kind = http.DetectContentType([]byte(r.body))
		}
		return strs.ContainsFold(kind, "html", "svg") && r.status/100 != 3 && !strs.ContainsFold(r.header.Get("Content-Disposition"), "attachment") && hasTag(r.body, word)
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
