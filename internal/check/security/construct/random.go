package construct

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeRandom reports an ordinary generator's output that becomes a secret.
func (s *scan) judgeRandom(at site) {
	if s.isSecureGenerator(at.node.Child(ir.Callee).Child(ir.Object)) || s.isGivenSecureGenerator(at.node) || s.picksFromSecrets(at.node) {
		return
	}
	if strs.PhraseOf(finding.ScopeOf(at.node)).Has("boundary fake faker mock dummy simulate fuzz") {
		return // a MIME boundary's "token" need only be unlikely
	}
	var secret, cookie destination
	visit := func(to destination) bool {
		switch w := strs.PhraseOf(to.name); {
		case secret.node.OK() || s.pass.IsTest(to.node.File().Path) || w.Has("sleep timeout delay jitter backoff interval duration"):
			return false
		case w.HasPair("anchor label color colour class name id", "for") && w.EndsWith("token") && !w.Has("session reset"): // a parser's token
			return false
		case namesUnguessable(to.name) && (!to.called || !w.Has("get find check verify validate")):
			secret = to
		case !to.called && w.EndsWith("code pin") && strs.PhraseOf(finding.ScopeOf(to.node)).Has("otp verification reset sms mfa confirmation"):
			secret = to
		case w.Has("cookie") && !isClientCookie(to) && !cookie.node.OK():
			cookie = to
		}
		return true
	}
	if at.Arg != nil { // it fills its argument
		s.followFilled(at.value, visit)
	} else {
		s.follow(at.node, visit)
	}
	if secret.node.OK() && isRequestMarker(secret) {
		s.reportAs(finding.Low, weakRandom, at.node, fmt.Sprintf("%s is predictable, which is right only if it just tells requests apart.", secret.name))
	} else if secret.node.OK() {
		s.report(weakRandom, at.node, fmt.Sprintf("A predictable random value goes into %s.", secret.name), step(secret.node, "becomes a secret here"))
	} else if cookie.node.OK() {
		s.reportAs(finding.Medium, weakRandom, at.node, "A predictable random value goes into a cookie.", step(cookie.node, "put in a cookie here"))
	}
}

// isClientCookie reports whether a value goes into the cookies of a request that is being sent. Only a server issues sessions.
func isClientCookie(to destination) bool {
	isKey := to.node.Kind() == ir.String || to.node.Kind() == ir.Pair
	return (isKey && to.name == "Cookie") || to.name == "AddCookie"
}

// isRequestMarker reports whether a "token" or "nonce" is made in a page's own code, where it commonly marks the latest request.
func isRequestMarker(secret destination) bool {
	file := secret.node.File()
	return file.Language == ir.JavaScript && strs.PhraseOf(secret.name).EndsWith("token nonce") && strs.PhraseOf(file.Path).Has("client frontend components hooks jsx tsx")
}

// checkClock reports a token that is made of the time, and of nothing random or secret.
func (s *scan) checkClock(assign ir.Node) {
	name, value := nameOf(assign.Child(ir.Target)), assign.Child(ir.Value)
	if !strs.ContainsFold(name, "token", "session", "otp", "secret") || !namesUnguessable(name) || !strs.PhraseOf(name).EndsWith("token id key otp secret") {
		return
	}
	clock := value.Search(func(call ir.Node) bool {
		return call.Kind() == ir.Call && strs.OneOf(call.Child(ir.Callee).Text(), "time", "time_ns", "now", "utcnow", "Now", "currentTimeMillis", "nanoTime", "getTime")
	})
	isDuration := clock.Parent().Kind() == ir.Binary && clock.Parent().Text() == "-"
	if !clock.OK() || isDuration || strs.ContainsFold(value.Source(), "rand", "uuid", "secret", "key", "jwt", "sign", "token") {
		return
	}
	for call := clock.Enclosing(ir.Call); value.Contains(call); call = call.Enclosing(ir.Call) {
		if !reencodes(call) && !strs.ContainsFold(call.Child(ir.Callee).Text(), "md5", "sha", "digest", "int", "unix", "time", "itoa", "update", "hash") {
			return
		}
	}
	if value.Kind() != ir.Map && !value.Any(func(node ir.Node) bool { return node.Kind() == ir.Func }) {
		s.examine(weakRandom, clock)
		s.reportAs(finding.Medium, weakRandom, clock, fmt.Sprintf("%s is made from the time, which anyone can guess.", name))
	}
}

// isSecureGenerator reports whether a generator of the ordinary type is, or may be, a secure one.
func (s *scan) isSecureGenerator(generator ir.Node) bool {
	if s.file.Language != ir.Java {
		return false
	}
	origin := s.Origin(generator)
	if variable := s.Variable(origin); variable != nil && variable.Defs[0].Kind() == ir.Param {
		return true
	}
	return strs.ContainsFold(origin.Source(), "secure") || slices.ContainsFunc(s.Resolve(origin).Names(), func(name string) bool { return strs.ContainsFold(name, "secure") })
}

// isGivenSecureGenerator reports whether a library's call draws on a secure generator that is its last argument.
func (s *scan) isGivenSecureGenerator(call ir.Node) bool {
	return strs.Contains(s.Origin(call.Last(ir.Arg)).Source(), "SecureRandom")
}

// picksFromSecrets reports whether a call only chooses among secrets that exist, as a pool of API keys does.
func (s *scan) picksFromSecrets(call ir.Node) bool {
	pool := call.Child(ir.Arg)
	if index := call.Enclosing(ir.Index); index.Child(ir.Key).Contains(call) {
		pool = index.Child(ir.Object)
	}
	return strs.PhraseOf(nameOf(pool)).Has("tokens keys secrets passwords vocab vocabulary pool candidates")
}
