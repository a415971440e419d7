package testrun

import "testing"

const priceGo = `package price

func Discount(total int) int {
	// Large orders only.
	if total >= 100 {
		return 10
	}
	return 0
}

func Tax(total int) int {
	return total / 5
}
`

func TestGoResultsAndCoverage(t *testing.T) {
	w := workspace(t, files{
		"go.mod":         "module example.com/shop\n\ngo 1.22\n",
		"price/price.go": priceGo,
		"cart/cart_test.go": `package cart
import ("testing"; "example.com/shop/price")
func TestRows(t *testing.T) {
	t.Run("large", func(t *testing.T) { if price.Discount(100) != 10 { t.Error("no") } })
	t.Run("wrong", func(t *testing.T) { if price.Discount(101) != 5 { t.Error("no") } })
}
func TestLater(t *testing.T) { t.Skip() }
`})
	result := run(t, w, Options{Coverage: true})
	wantResults(t, result, map[string]string{
		"cart/cart_test.go::TestRows[large]": "passed", "cart/cart_test.go::TestRows[wrong]": "failed", "cart/cart_test.go::TestLater": "skipped",
	})
	wantLines(t, result, "price/price.go", Lines{Covered: []int{5, 6}, Missed: []int{8, 12}})
}

func TestGoFaults(t *testing.T) {
	test := func(name, imports, code string) string {
		return "package " + name + "\nimport (\"testing\"; " + imports + ")\n" + code + "\nfunc TestZ(t *testing.T) {}\n"
	}
	w := workspace(t, files{
		"go.mod":            "module example.com/shop\n\ngo 1.22\n",
		"name/a_test.go":    test("name", "", "func TestA(t *testing.T) { Refund(1) }"),
		"pkg/a_test.go":     test("pkg", `"example.com/shop/signup"`, "func TestA(t *testing.T) { signup.New() }"),
		"unused/a_test.go":  test("unused", `"os"`, "func TestA(t *testing.T) { Refund(1) }"),
		"forgot/a_test.go":  test("forgot", "", `func TestA(t *testing.T) { strings.ToUpper("") }`),
		"typed/a.go":        "package typed\nfunc Count() int { return 0 }\n",
		"typed/a_test.go":   test("typed", "", "func TestA(t *testing.T) { var want int64 = Count(); t.Log(Count() != want) }"),
		"cmd/main.go":       "package main\nfunc main() { var unused int }\n",
		"early/a_test.go":   test("early", `"os"`, "func TestMain(*testing.M) { os.Exit(0) }"),
		"panicky/a_test.go": test("panicky", "", "func TestA(t *testing.T) { panic(1) }"),
	})
	wantResults(t, run(t, w, Options{}), map[string]string{
		"name": "missing-symbol", "typed": "missing-symbol", "pkg": "missing-symbol", "unused": "broken-file", "forgot": "broken-file", "early": "crash", "cmd": "broken-file",
		"panicky/a_test.go::TestA": "failed", "panicky/a_test.go::TestZ": "passed",
	})
}

func TestGoNamesAMissingModule(t *testing.T) {
	w := workspace(t, files{
		"go.mod":    "module shop\n\ngo 1.22\n\nrequire example.com/absent v1.0.0\n",
		"a_test.go": "package shop\nimport _ \"example.com/absent\"\n",
	})
	wantEnvironmentError(t, w, "run: go mod tidy")
}
