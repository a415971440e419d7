package strs_test

import (
	"slices"
	"testing"

	"github.com/lingflow/lingflow/internal/strs"
)

func TestContainsWord(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       bool
	}{
		{"vat(1238)", "1238", true},
		{"vat(12380)", "1238", false},
		{"subtotal, total", "total", true},
		{"max_total", "total", true},
		{"退款total", "total", true},
		{"total", "", false},
		{"", "total", false},
	} {
		if got := strs.ContainsWord(c.text, c.word); got != c.want {
			t.Errorf("ContainsWord(%q, %q) = %v", c.text, c.word, got)
		}
	}
}

func TestWords(t *testing.T) {
	got, want := strs.Words("isn't a userID_2, 退款"), []string{"isn't", "a", "user", "id", "2", "退款"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{"a/b.py": "a/b.py", "退款": "退款", "": "''", "a b": "'a b'", "it's $x": `'it'\''s $x'`} {
		if got := strs.ShellWord(text); got != want {
			t.Errorf("ShellWord(%q) = %s", text, got)
		}
	}
}
