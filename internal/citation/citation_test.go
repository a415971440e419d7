package citation

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
)

func TestLocate(t *testing.T) {
	text := ir.NewText(strings.Repeat("\n", 9) + "run(a,\n    b)\n")
	for citation, want := range map[Citation]int{
		{Line: 10, Quote: "run(a, b)"}: 10, {Line: 5, Quote: "run(a"}: 10, {Line: 15, Quote: "run(a"}: 10,
		{Line: 4, Quote: "run(a"}: 0, {Line: 16, Quote: "run(a"}: 0, {Line: 10, Quote: "run(c)"}: 0, {Line: 10, Quote: "("}: 0,
	} {
		if line, found := citation.Locate(text); line != want || found != (want > 0) {
			t.Errorf("%+v: got line %d, want %d", citation, line, want)
		}
	}
}

func TestChanged(t *testing.T) {
	got := Changed(ir.NewText("a\nb\nc\nd\ne\nf\n"), ir.NewText("a\nb\nC\nd\nf\n"), 1)
	want := "        …\n    2   b\n      - c\n    3 + C\n    4   d\n      - e\n    5   f\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestTextCannotCloseItsFence(t *testing.T) {
	for _, size := range []int{0, 3, 4, 300_000} {
		text := "a` " + strings.Repeat("`", size)
		fence := strings.Repeat("`", max(3, size+1))
		if got := Fence("t", text); got != fence+" \"t\"\n"+text+"\n"+fence+"\n" {
			t.Errorf("for %d backticks: %.40q", size, got)
		}
	}
}
