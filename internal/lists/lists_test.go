package lists_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
)

func TestEachOperationLeavesItsArgumentAlone(t *testing.T) {
	items := []int{3, 1, 2, 1}
	odd := func(n int) bool { return n%2 == 1 }
	got := fmt.Sprint(lists.Filter(items, odd), lists.Map(items, strconv.Itoa), lists.Every(items, odd), lists.Every(nil, odd),
		append(lists.Head(items, 2), 9), lists.Head(items, 9), lists.Union(items), lists.Union(items, []int{0}), lists.GroupBy(items, odd), items)
	if want := "[3 1 1] [3 1 2 1] false true [3 1 9] [3 1 2 1] [1 2 3] [0 1 2 3] map[false:[2] true:[3 1 1]] [3 1 2 1]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
