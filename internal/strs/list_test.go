package strs

import (
	"strings"
	"testing"
)

func TestListHasWholeWords(t *testing.T) {
	for word, want := range map[string]bool{"get": true, "getAll": true, "put": true, "All": false, "ge": false, "getAll get": false, "": false, " ": false} {
		if got := List("getAll get put").Has(word); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}

func TestListMatchesText(t *testing.T) {
	const text = "setUpClass"
	for list, want := range map[List][4]bool{
		"tear set": {true, false, true, true},
		"x Class":  {false, true, true, false},
		"up":       {false, false, false, true},
		"x  y ":    {},
		"":         {},
	} {
		if got := [4]bool{list.HasPrefixOf(text), list.HasSuffixOf(text), list.OccursIn(text), list.OccursInFold(text)}; got != want {
			t.Errorf("%q: got %v, want %v", list, got, want)
		}
	}
}

func TestPhraseOf(t *testing.T) {
	for text, want := range map[string]string{
		"resetAPIToken2": "reset api token", "__SECRET_KEY": "secret key", "md5Hex": "md hex", "src/ÉtatCivil.go": "src état civil go",
		"密码ID": "密码 id", "": "",
	} {
		if got := strings.Join(PhraseOf(text), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestPhrase(t *testing.T) {
	p := PhraseOf("userAPIKey")
	if !p.Has("x api") || p.Has("ap") || !p.EndsWith("key") || p.EndsWith("api") || !p.HasPair("api secret", "key") || p.HasPair("user", "key") {
		t.Errorf("%q is matched wrongly", p)
	}
}
