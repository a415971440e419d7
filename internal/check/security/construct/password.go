package construct

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// maxHelpers is how many functions deep a password, a record's key or the caller is followed.
const maxHelpers = 3

// checkPasswords judges the functions, and the statements outside any, that name a password.
func (s *scan) checkPasswords() {
	for id := 1; id < s.file.Len(); id++ {
		node := s.file.Node(id)
		if !mayNamePassword(node.Text()) {
			continue
		}
		for around := node; around.Parent().OK(); around = around.Parent() {
			if around.Kind() == ir.Func || (around.Parent().Kind() == ir.Module && around.Kind() != ir.Class) {
				node = around
			}
		}
		node.Walk(func(inner ir.Node) bool {
			s.checkPassword(inner)
			return true
		})
		id = node.After() - 1
	}
}

func (s *scan) checkPassword(node ir.Node) {
	switch node.Kind() {
	case ir.Call:
		s.checkPasswordHash(node)
		s.checkPasswordStore(node)
		s.checkPasswordRecord(node)
		s.checkPasswordCookie(node)
		if callee := node.Child(ir.Callee); callee.Text() == "equals" {
			s.checkPasswordComparison(node, callee.Child(ir.Object), node.Child(ir.Arg))
		} else if strs.OneOf(callee.Text(), "compare_digest", "safe_str_cmp") {
			s.checkPasswordComparison(node, node.Child(ir.Arg), node.Nth(ir.Arg, 1))
		}
	case ir.Func:
		s.checkEnumeration(node)
	case ir.Assign:
		s.checkPasswordEntry(node)
	case ir.Binary:
		if strs.OneOf(node.Text(), "==", "!=") {
			s.checkPasswordComparison(node, node.Child(ir.Left), node.Child(ir.Right))
		}
	}
}

func (s *scan) checkPasswordHash(call ir.Node) {
	if !s.hashesAsPassword(call, maxHelpers) {
		return
	}
	s.examine(weakPasswordHash, call)
	if s.isStretched(call) || s.rehashesStored(call) {
		return
	}
	// These protocols fix their hash, and send the digest rather than store it.
	if around := strs.PhraseOf(finding.ScopeOf(call)); around.Has("pwned breached breach hibp scram scramble apop cram ntlm challenge radius signature pem") ||
		around.HasPair("digest", "auth authentication authenticator header") || s.bodyMentions(call, "pwnedpasswords") {
		s.reportAs(finding.Low, weakPasswordHash, call, "A password goes through a fast hash, which is right only where a protocol demands it.")
		return
	}
	severity := weakPasswordHash.Severity
	if strs.PhraseOf(finding.ScopeOf(call)).EndsWith("code token") { // these are mostly tied to the stored hash, so that a new password ends them
		severity = finding.Medium
	}
	s.reportAs(severity, weakPasswordHash, call, "A password goes through a fast hash.")
}

// hashesAsPassword reports whether a call puts a password through a fast hash, as the
// name of its input tells, or else that of its result.
func (s *scan) hashesAsPassword(call ir.Node, depth int) bool {
	if s.takesPassword(call) {
		return slices.ContainsFunc(s.hashed(call, depth), s.isPassword)
	}
	return slices.ContainsFunc(s.hashed(call, 0), s.comesFromOutside) && s.becomesPassword(call)
}

func (s *scan) comesFromOutside(expr ir.Node) (found bool) {
	s.ingredients(expr, func(node ir.Node) {
		found = found || node.Kind() == ir.Param || (nameOf(node) != "" && strs.PhraseOf(node.Source()).Has("request req"))
	})
	return found
}

// becomesPassword reports whether a digest is kept, within its function, under a name such as password_hash.
func (s *scan) becomesPassword(call ir.Node) (found bool) {
	s.followDigest(call, func(to destination) bool {
		w := strs.PhraseOf(to.name)
		found = found || (!to.called && to.node.Kind() != ir.Func && (w.EndsWith(passwordWords) || w.HasPair(passwordWords, "hash digest")))
		return to.node.Kind() != ir.Func && bodyAround(call).Contains(to.node)
	})
	return found
}

// followDigest follows a hashing call's result, and the local hash object that it updates.
func (s *scan) followDigest(call ir.Node, visit func(destination) bool) {
	s.follow(call, visit)
	if receiver := call.Child(ir.Callee).Child(ir.Object); receiver.Kind() == ir.Name && s.Variable(receiver) != nil && s.Variable(receiver).Local() {
		s.followFilled(receiver, visit)
	}
}

// rehashesStored reports whether a call hashes a record's password field, which by then
// hasListedValue a hash, for some other end: reset links and sessions are tied to it in this way.
func (s *scan) rehashesStored(call ir.Node) bool {
	typed := false
	for arg := range call.Each(ir.Arg) {
		s.ingredients(arg, func(node ir.Node) {
			typed = typed || isPasswordParameter(node) || (namesPassword(nameOf(node)) && !isStoredPassword(node))
		})
	}
	if typed || strs.PhraseOf(finding.ScopeOf(call)).Has("register signup sign create save add insert store hash authenticate") {
		return false
	}
	s.followDigest(call, func(to destination) bool {
		typed = typed || strs.PhraseOf(to.name).Has(passwordWords)
		return to.node.File() == s.file
	})
	return !typed
}

// takesPassword is the cheap test before a call is resolved.
func (s *scan) takesPassword(call ir.Node) bool {
	for arg := range call.Each(ir.Arg) {
		if s.isPassword(arg) {
			return true
		}
	}
	return false
}

// isPassword reports whether a value is made from a password: by its name, or as
// the first parameter of a function that is named for hashing one.
func (s *scan) isPassword(expr ir.Node) (found bool) {
	s.ingredients(expr, func(node ir.Node) { found = found || namesPassword(nameOf(node)) || isPasswordParameter(node) })
	return found
}

func isPasswordParameter(param ir.Node) bool {
	if param.Kind() != ir.Param {
		return false
	}
	function := strs.PhraseOf(finding.ScopeOf(param) + " " + resolve.CalledAs(param.Parent()))
	return function.Has(passwordWords) && function.Has("hash hasher encrypt encode digest make set md sha") &&
		!function.Has("reset token file") && strs.OneOf(strings.ToLower(param.Text()), "p", "s", "str", "text", "value", "input", "raw", "plain", "plaintext", "data", "secret")
}

// hashed returns the arguments that a call puts through a fast hash, itself or in a
// helper. A helper that knows its parameter for a password is reported on its own.
func (s *scan) hashed(call ir.Node, depth int) []ir.Node {
	if sites := s.sitesIn(s.catalog.digests, call, call.Child(ir.Callee)); sites != nil {
		at := sites[0]
		if at.Test == "digest-input" && at.Arg != nil {
			return []ir.Node{at.value}
		}
		return slices.DeleteFunc(slices.Collect(call.Each(ir.Arg)), func(arg ir.Node) bool { return arg == at.value }) // all but the algorithm
	}
	if data := s.writtenToDigest(call); data != nil || depth == 0 {
		return data
	}
	var args []ir.Node
	for _, function := range s.Callees(call).Nodes(resolve.Function) {
		for _, param := range remember(s, function, "hashed at depth "+strconv.Itoa(depth), func() []ir.Node { return s.hashedParameters(function, depth-1) }) {
			args = append(args, call.ArgumentFor(param))
		}
	}
	return args
}

func (s *scan) hashedParameters(function ir.Node, depth int) (params []ir.Node) {
	for call := range function.Find(ir.Call) {
		for _, data := range s.hashed(call, depth) {
			s.ingredients(data, func(node ir.Node) {
				if node.Kind() == ir.Param && node.Parent() == function && !slices.Contains(params, node) && !s.isPassword(data) && !s.isStretched(call) {
					params = append(params, node)
				}
			})
		}
	}
	return params
}

// writtenToDigest returns the data of Go's io.WriteString(hash, data) and its like.
func (s *scan) writtenToDigest(call ir.Node) []ir.Node {
	if !strs.OneOf(call.Child(ir.Callee).Text(), "WriteString", "Fprint", "Fprintf") {
		return nil
	}
	args := slices.Collect(call.Each(ir.Arg))
	if len(args) > 1 && slices.ContainsFunc(s.sitesAt(s.Origin(args[0])), func(at site) bool { return at.Test == "digest" }) {
		return args[1:]
	}
	return nil
}

// hashesPassword reports whether a digest is one that weak-password-hash speaks of.
func (s *scan) hashesPassword(digest ir.Node) bool {
	return s.bodyHas(digest, "a password's hash", func(call ir.Node) bool { return call.Kind() == ir.Call && s.hashesAsPassword(call, 0) })
}

// isStretched reports whether a fast hash only prepares the input of a slow one.
func (s *scan) isStretched(call ir.Node) (stretched bool) {
	s.followDigest(call, func(to destination) bool {
		stretched = stretched || (to.called && slices.ContainsFunc(s.sitesAt(to.node), func(at site) bool { return at.Test == "slow-hash" }))
		return !stretched
	})
	return stretched
}
