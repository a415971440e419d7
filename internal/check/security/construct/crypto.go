package construct

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// algorithms returns the names that a site's algorithm may have: its argument's
// values, or else the name of what is called.
func (s *scan) algorithms(at site) []string {
	if at.Arg == nil {
		return []string{at.name}
	}
	return s.texts(at.value)
}

// algorithmParts splits "DES/ECB/PKCS5Padding", "des-ede3-cbc" or "Crypto.Hash.MD5.new" at its separators.
func algorithmParts(algorithm string) []string {
	spaced := strings.NewReplacer("SHA-", "SHA", "sha-", "sha", "With", " ", "with", " ", "And", " ").Replace(algorithm)
	return strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool { return strings.ContainsRune("/-_. ()", r) })
}

func (s *scan) judgeCipher(at site) {
	for _, algorithm := range s.algorithms(at) {
		if flaw := cipherFlaw(algorithmParts(algorithm), s.file.Language == ir.Java && strings.HasSuffix(at.name, "Cipher.getInstance")); flaw != "" {
			s.report(weakCipher, at.node, flaw)
			return
		}
	}
}

const brokenCiphers strs.List = "des des3 3des desede tripledes desx rc2 arc2 rc4 arc4 arcfour blowfish bf cast cast5 idea seed tea xtea"

func cipherFlaw(parts strs.Phrase, ecbByDefault bool) string {
	for _, part := range parts {
		if brokenCiphers.Has(part) {
			return strings.ToUpper(part) + " is a broken or obsolete cipher."
		}
	}
	switch {
	case parts.Has("rsa"):
		if parts.Has("nopadding") {
			return "RSA without padding gives the same ciphertext for the same message, and can be altered."
		}
	case parts.Has("ecb"):
		return "ECB mode encrypts equal blocks alike, so the data's patterns show."
	case ecbByDefault && len(parts) == 1 && parts[0] == "aes":
		return "AES with no mode named runs in ECB mode, so the data's patterns show."
	}
	return ""
}

func brokenHash(algorithm string) string {
	for _, part := range algorithmParts(algorithm) {
		if part = strings.TrimSuffix(part, "hex"); strs.OneOf(part, "md2", "md4", "md5", "sha1", "sha", "md5digestas", "md5digest") {
			return strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(part, "as"), "digest"))
		}
	}
	return ""
}

// Words near a digest that say what it is for.
const (
	harmlessPurposes strs.List = "checksum cache cached etag fingerprint dedup dedupe duplicate shard bucket partition gravatar avatar uuid guid " +
		"filename color colour seed slug websocket accept git blob chunk revision pwned"
	securityPurposes strs.List = "token secret signature sign signed signing auth authenticate credential credentials session nonce csrf otp apikey mac"
)

// judgeDigest reports a broken hash, by what the names around it say that it is for.
func (s *scan) judgeDigest(at site) {
	var name string
	for _, algorithm := range s.algorithms(at) {
		name = max(name, brokenHash(algorithm))
	}
	if declared, _ := s.Constant(at.node.Argument(-1, "usedforsecurity")); name == "" || declared.Text == "false" || s.hashesPassword(at.node) {
		return
	}
	around := strs.PhraseOf(finding.ScopeOf(at.node))
	for arg := range at.node.Each(ir.Arg) {
		s.ingredients(arg, func(node ir.Node) { around = append(around, strs.PhraseOf(nameOf(node))...) })
	}
	if comparison := at.node.Parent(); comparison.Kind() == ir.Binary {
		around = append(around, strs.PhraseOf(nameOf(comparison.Child(ir.Left))+" "+nameOf(comparison.Child(ir.Right)))...)
	}
	s.follow(at.node, func(to destination) bool {
		if !to.called {
			around = append(around, strs.PhraseOf(to.name)...)
		}
		return to.node.File() == s.file
	})
	switch {
	case around.Has(harmlessPurposes) && !around.Has("secret signature"):
	case around.Has(securityPurposes) || strings.Contains(at.name, "Signature"):
		s.report(weakHash, at.node, name+" is used for security here, and is broken.")
	default:
		s.reportAs(finding.Low, weakHash, at.node, name+" is broken, and fit only for a checksum that nobody has a reason to forge.")
	}
}

// judgeSize reports a key size or a count of rounds that is too small.
func (s *scan) judgeSize(at site) {
	constant, _ := s.Constant(at.value)
	size, ok := constant.Int()
	if !ok || size <= 0 || size >= at.Below {
		return
	}
	if receiver := at.node.Child(ir.Callee).Child(ir.Object); at.Is != nil && !s.madeFor(receiver, at.Is) {
		return
	}
	s.report(at.rule, at.node, fmt.Sprintf(at.Say, size, at.Below))
}

// madeFor reports whether a Java generator was asked for one of the algorithms.
func (s *scan) madeFor(generator ir.Node, algorithms []string) bool {
	return slices.ContainsFunc(s.texts(s.Origin(generator).Child(ir.Arg)), func(name string) bool {
		return slices.Contains(algorithms, strings.ToUpper(name))
	})
}

// judgeLiteral reports each literal that is used as a key or an IV.
func (s *scan) judgeLiteral(at site) {
	for _, literal := range s.literals(at.value) {
		switch {
		case s.pass.IsTest(literal.File().Path) || isPublicKey(literal):
		case strings.EqualFold(literal.Text(), at.name): // a setting's name, as in an enumeration
		case at.rule == fixedIV:
			if literal.Kind() != ir.List || !s.bodyMentions(at.node, "rand nextbytes") { // an array may be filled later
				s.report(fixedIV, at.node, "The IV is the same for every message.")
			}
		case inSettingsFor(literal, "test testing"):
		case at.node.Contains(literal):
			s.report(hardcodedKey, literal, "This literal is a signing or encryption key.")
		default:
			s.report(hardcodedKey, literal, "This literal is a signing or encryption key.", step(at.node, "used as the key here"))
		}
	}
}

func isPublicKey(literal ir.Node) bool {
	return strings.Contains(literal.Text(), "PUBLIC KEY-----") || strings.Contains(literal.Text(), "BEGIN CERTIFICATE") ||
		strs.PhraseOf(nameOf(literal.Enclosing(ir.Assign).Child(ir.Target))).HasPair("public pub", "key")
}
