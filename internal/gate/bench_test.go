package gate

import (
	"flag"
	"testing"
)

var corpus = flag.String("corpus", "", "the project that the benchmarks check")

// For profiles: go test -bench Cold -cpuprofile cpu.prof -corpus DIR
func BenchmarkCold(b *testing.B) { benchmark(b, b.TempDir, false) }

func BenchmarkWarm(b *testing.B) {
	cache := b.TempDir()
	benchmark(b, func() string { return cache }, true)
}

func benchmark(b *testing.B, cacheDir func() string, warm bool) {
	if *corpus == "" {
		b.Skip("needs -corpus")
	}
	check := func() {
		b.Setenv("XDG_CACHE_HOME", cacheDir())
		if _, err := Check(b.Context(), Options{Dir: *corpus}); err != nil {
			b.Fatal(err)
		}
	}
	if warm {
		check()
	}
	for b.Loop() {
		check()
	}
}
