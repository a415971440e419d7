package cache

import "math/bits"

// Mix makes one hash of two, in their order. It is the same in every process, so it may be stored.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return high ^ low
}
