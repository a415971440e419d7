package css

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sheet = `@import url(//x.test/a;b.css); /* a: b; */
a:hover, .b { COLOR: red !important; // c: d
  background: url("a;}") #{$x}; @media (min-width: 1px) { --Gap : 1px /* e */ 2px } }`

func TestDeclarations(t *testing.T) {
	var got []string
	for d := range Declarations(sheet) {
		got = append(got, fmt.Sprintf("%s=%s in %d", d.Property, strings.Join(strings.Fields(d.Value), " "), len(d.Within)))
	}
	if want := []string{"color=red in 1", `background=url("a;}") #{$x} in 1`, "--Gap=1px 2px in 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzOffsetsPointAtValues(f *testing.F) {
	f.Add(sheet)
	f.Add("a:\v\u3000b")
	f.Fuzz(func(t *testing.T, text string) {
		for d := range Declarations(text) {
			for offset, part := range Split(d.Value, " ,") {
				if start := d.Offset + offset; start+len(part) > len(text) || (part != "" && text[start] != part[0]) {
					t.Fatalf("%q is not at %d", part, start)
				}
			}
		}
	})
}
