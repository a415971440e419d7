package papertest_test

import (
	"slices"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/check/papertest"
)

func TestAFrameworkThatIsNotReadIsNamed(t *testing.T) {
	for source, want := range map[string][]string{
		`import . "github.com/onsi/ginkgo/v2"`:  {"whether tests that use Ginkgo can fail, or were weakened"},
		`const path = "github.com/onsi/ginkgo"`: nil,
	} {
		result := checktest.Judge(t, papertest.Check, map[string]string{"a_test.go": "package a\n" + source})
		if !slices.Equal(result.NotChecked, want) {
			t.Errorf("%s: got %q, want %q", source, result.NotChecked, want)
		}
	}
}
