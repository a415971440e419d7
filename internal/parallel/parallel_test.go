package parallel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/parallel"
)

func TestResultsKeepTheirOrder(t *testing.T) {
	got, err := parallel.Map(t.Context(), []int{1, 2, 3, 4, 5}, func(n int) int { return n * n })
	if err != nil || !slices.Equal(got, []int{1, 4, 9, 16, 25}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAPanicOnAnyProcessorReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken\n") {
			t.Errorf("recovered %s", cause)
		}
	}()
	_ = parallel.Each(t.Context(), 100, func(int) { panic("broken") })
}
