package factor

import (
	"cmp"
	"math"
	"slices"
)

// sortedBy returns the rows that have a value, in its order. Sorting is half of
// all the work, so it goes by radix on a value's leading bits, and compares only
// those that share them.
func sortedBy(values []float64, rows []int32) []int32 {
	rows = present(values, rows)
	keyed, spare := make([]uint64, len(rows)), make([]uint64, len(rows))
	for index, row := range rows {
		keyed[index] = leadingBits(values[row])<<32 | uint64(row)
	}
	for shift := 32; shift < 64; shift += 8 {
		var starts [257]int
		for _, key := range keyed {
			starts[int(byte(key>>shift))+1]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, key := range keyed {
			spare[starts[byte(key>>shift)]] = key
			starts[byte(key>>shift)]++
		}
		keyed, spare = spare, keyed
	}
	for start, end := 0, 0; start < len(keyed); start = end {
		for ; end < len(keyed) && keyed[end]>>32 == keyed[start]>>32; end++ {
			rows[end] = int32(keyed[end])
		}
		if end-start > 1 {
			slices.SortFunc(rows[start:end], func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
		}
	}
	return rows
}

// leadingBits returns 32 bits that order as the value does.
func leadingBits(value float64) uint64 {
	bits := math.Float64bits(value)
	if math.Signbit(value) {
		return ^bits >> 32
	}
	return bits>>32 | 1<<31
}
