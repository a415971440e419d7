package factor

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestShortNumbersAreReadAsStrconvReadsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := strconv.FormatFloat(random.NormFloat64()*1000, 'f', random.IntN(14), 64)
		want, _ := strconv.ParseFloat(text, 64)
		withPoint, _ := decimalPoint.parse(text)
		if withComma, _ := decimalComma.parse(strings.Replace(text, ".", ",", 1)); withPoint != want || withComma != want {
			t.Fatalf("%s is read as %v and %v", text, withPoint, withComma)
		}
	}
}

func TestQuotesChangeNeitherFiguresNorLineNumbers(t *testing.T) {
	plain := strings.ReplaceAll(market{days: 12}.csv(), "\n", "\r\n\r\n")
	quoted := strings.ReplaceAll(plain, ",A1,", `,"A1",`)
	if diff := cmp.Diff(evaluate(t, plain, Defaults()).IC, evaluate(t, quoted, Defaults()).IC); diff != "" {
		t.Error(diff)
	}
	for _, text := range []string{plain, quoted} {
		if _, err := Read("f.csv", text+"2021-01-01,A1,x"); err == nil || !strings.HasPrefix(err.Error(), "f.csv:483: factor is") {
			t.Error(err)
		}
	}
}

func BenchmarkMillionRows(b *testing.B) {
	random, text := rand.New(rand.NewPCG(1, 2)), []byte("date,asset,factor,close\n")
	for day := range 500 {
		date := time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		for asset := range 2000 {
			text = fmt.Appendf(text, "%s,A%d,%.3f,%.6f\n", date, asset, random.NormFloat64(), 100+random.NormFloat64())
		}
	}
	for file := string(text); b.Loop(); {
		panel, err := Read("f.csv", file)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := Evaluate(b.Context(), panel, Defaults()); err != nil {
			b.Fatal(err)
		}
	}
}
