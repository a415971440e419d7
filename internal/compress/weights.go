package compress

// The weights were fitted by BenchmarkFit; docs/benchmarks/context.md says on what.
var (
	termModel    = model{-1.40, -0.60, 0.11, -0.29, 0.21, -0.22, 0.87, -0.16, 1.23, 0.93, 0.12, 0.84, -0.53, -1.24, -0.23, 0.10, -0.12, 0.14, 0.08, -0.01, -0.55}
	wordingModel = model{-1.66, -0.68, -0.51, 0.53, 0.28, -0.20, 1.24, -0.91, 0.86, 0.06, -0.19, -0.37, 0.22, -0.36, -0.56, -1.17, 0.81, 0.15, 1.38, 0.38, -0.26}
)
