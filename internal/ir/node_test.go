package ir_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
)

const sample = `import os

class Store:
    @cache.timed(5)
    def load(self, key, limit): return super().load(key)  # 注释
    @staticmethod
    def make(key): pass

def use(store):
    store.load("k\n", limit={"max": 3})
`

func parseSample() *ir.File { return lang.Parse("a.py", ir.Python, ir.NewText(sample)) }

func function(file *ir.File, name string) ir.Node {
	return file.Root().Search(func(n ir.Node) bool { return n.Kind() == ir.Func && n.SimpleName() == name })
}

func TestShapes(t *testing.T) {
	file := parseSample()
	load, static, use := function(file, "load"), function(file, "make"), function(file, "use")
	call := use.Child(ir.Body).Last(ir.Item)
	for _, test := range []struct{ got, want any }{
		{load.DecoratorNamed("other", "timed").Source(), "cache.timed(5)"},
		{load.DeclaringClass().Text(), "Store"},
		{[]bool{load.TakesSelf(), static.TakesSelf(), use.TakesSelf()}, []bool{true, false, false}},
		{[]bool{static.IsMethod(), use.IsMethod()}, []bool{true, false}},
		{[]bool{load.Any(ir.Node.IsSuper), use.Any(ir.Node.IsSuper)}, []bool{true, false}},
		{call.ArgumentFor(load.Child(ir.Parameter)).OK(), false},
		{call.ArgumentFor(load.Nth(ir.Parameter, 1)).Text(), "k\n"},
		{call.ArgumentFor(load.Last(ir.Parameter)).Entry("max").Text(), "3"},
	} {
		if !reflect.DeepEqual(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}

func TestTheAbsentNodeAnswersEveryQuestion(t *testing.T) {
	absent := reflect.ValueOf(ir.Node{})
	for method, call := range absent.Methods() {
		if method.Type.NumIn() == 1 && method.Name != "String" && method.Name != "Children" && !call.Call(nil)[0].IsZero() {
			t.Errorf("%s is not zero", method.Name)
		}
	}
}

func TestAnImageRestoresTheTree(t *testing.T) {
	describe := func(file *ir.File) string {
		text := fmt.Sprint(file.Root(), file.Comments)
		for id := range file.Len() {
			text += fmt.Sprint(file.Node(id).Span(), file.Node(id).Parent().ID(), file.Node(id).IsRegion())
		}
		return text
	}
	file := parseSample()
	if got, want := describe(ir.FromImage(file.Image(), file.Path, file.Language, file.Text)), describe(file); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestOnlyRegionsThatWereLookedIntoAreNoted(t *testing.T) {
	file := parseSample()
	body := function(file, "use").Child(ir.Body)
	start := ir.Now()
	body.First()
	file.Unwatched().Root().Size()
	if got := slices.Collect(file.EnteredSince(start)); !slices.Equal(got, []ir.Node{body}) || file.ReadSince(start) {
		t.Errorf("entered %v; read whole: %v", got, file.ReadSince(start))
	}
}
