package proof

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/strs"
)

// visitor is what a browser or a client would remember.
type visitor struct {
	cookies map[string]string
	// credentials are the headers that sign a request.
	credentials          http.Header
	formField, formToken string
}

func newVisitor() *visitor {
	token := marker() + marker() // Django takes any token of this length that its cookie repeats
	return &visitor{cookies: map[string]string{"csrftoken": token}, credentials: http.Header{}, formField: "csrfmiddlewaretoken", formToken: token}
}

func (v *visitor) header() http.Header {
	header := v.credentials.Clone()
	for name, value := range v.cookies {
		header.Add("Cookie", name+"="+value)
	}
	for _, name := range []string{"X-CSRFToken", "X-CSRF-Token", "X-XSRF-Token"} {
		header.Set(name, v.formToken)
	}
	return header
}

var replyPatterns = sync.OnceValue(func() (p struct{ form, formToken, bearer *regexp.Regexp }) {
	p.form = regexp.MustCompile(`(?i)<input[^>]*name=["']?(\w*(?:csrf|xsrf)\w*)[^>]*>`)
	p.formToken = regexp.MustCompile(`value=["']([^"']+)`)
	p.bearer = regexp.MustCompile(`(?i)"(?:access|(?:access|auth|session|api)?_?token|jwt|api_?key)"\s*:\s*"([^"]+)"`)
	return p
})

// learn takes over a reply's cookies and tokens, and names those that may be a sign-in.
func (v *visitor) learn(r reply) (gained []string) {
	for _, line := range r.header.Values("Set-Cookie") {
		name, value, _ := strings.Cut(strings.Split(line, ";")[0], "=")
		if v.cookies[name] = value; strs.ContainsFold(name, "csrf", "xsrf") {
			v.formToken = value
		} else {
			gained = append(gained, name)
		}
	}
	if input := replyPatterns().form.FindStringSubmatch(r.body); input != nil {
		if value := replyPatterns().formToken.FindStringSubmatch(input[0]); value != nil {
			v.formField, v.formToken = input[1], value[1]
		}
	}
	if token := replyPatterns().bearer.FindStringSubmatch(r.body); token != nil {
		v.credentials.Set("Authorization", "Bearer "+token[1])
		gained = append(gained, "a token")
	}
	slices.Sort(gained)
	return gained
}

func (a *application) visit(v *visitor, path string) (gained []string) {
	return v.learn(a.send(v, Request{Method: http.MethodGet, Path: path, Input: restOfPath}.with(ordinary, v), nil))
}
