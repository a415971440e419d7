package strictyaml

import (
	"strings"
	"testing"
)

func TestJSONEscapesKeepTheirMeaning(t *testing.T) {
	var got sample
	err := Decode("f.json", []byte("{\n\t"+`"version": "\ud83d\uDE00 \u5bc6 \\ud83d\\ude00 a\/b"}`), &got)
	if want := `😀 密 \ud83d\ude00 a/b`; err != nil || got.Version != want {
		t.Errorf("got %q, %v; want %q", got.Version, err, want)
	}
}

func TestSyntaxErrorsNameWhatCannotBeSeen(t *testing.T) {
	for text, want := range map[string]string{
		"env:\n\tA: b\n":                        "line 2 is indented with a tab",
		"version: a\ncount:\u00a01\nwait: 1s\n": "line 2 has a no-break or full-width space",
		"version: a\ncount：1\nwait: 1s\n":       "line 2 has a full-width colon",
	} {
		if err := Decode("f.yaml", []byte(text), &sample{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
