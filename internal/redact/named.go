package redact

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// anchors are parts of every name that can introduce a credential.
const anchors strs.List = "pass pwd secret token key auth credential login connection identified"

const longestName = 80

// findNamed reads the values that are given a credential's name.
func (s *scanner) findNamed() {
	folded := strs.LowerASCII(s.text)
	for anchor := range strings.SplitSeq(string(anchors), " ") {
		done := 0
		forEachOffset(folded, anchor, func(at int) {
			if at < done {
				return
			}
			start := at
			for start > at-longestName && inName(s.at(start-1)) {
				start--
			}
			done = at + prefixLength(s.text[at:], inName)
			if done-start <= longestName {
				s.readNamed(start, done)
			}
		})
	}
}

func (s *scanner) readNamed(start, end int) {
	text := strings.TrimLeft(s.text[start:end], "-.")
	v, found := s.valueOf(start, end)
	if !found {
		return
	}
	if v.form == Passed || v.form == Compared {
		text = calledName(text, v)
	}
	n := readName(text)
	if strs.LowerASCII(text) == "identified" {
		n = readName("password")
	}
	if n.role == noRole {
		return
	}
	if scheme, _, spaced := strings.Cut(s.text[v.start:v.end], " "); spaced && strs.List("bearer basic token").Has(strs.LowerASCII(scheme)) {
		v.start += len(scheme) + 1
	}
	if verdict := s.judge(n, v); verdict != ignore {
		s.add(Secret{Start: v.start, End: v.end, Kind: Named, Name: n.text, Form: v.form, Harmless: verdict == hide, Doubtful: verdict == doubt})
	}
}

// calledName returns the name of what a call is given, or compares.
func calledName(callee string, v value) string {
	const logins strs.List = "login getconnection basicauth digestauth passwordauthentication passwordcredentials passwordauthenticationtoken"
	method := ir.LastPart(callee)
	switch {
	case v.form == Compared:
		return strings.TrimSuffix(strings.TrimSuffix(callee, ".equalsIgnoreCase"), ".equals")
	case v.arguments > 1 && (logins.HasSuffixOf(strs.LowerASCII(method)) || method == "auth"):
		return "password"
	case v.arguments == 1 && strs.List("set Set with With").HasPrefixOf(method):
		return method
	case v.arguments == 1 && strs.List("password apiKey secret clientSecret").Has(method) && method != callee:
		return method
	}
	return ""
}
