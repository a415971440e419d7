package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast counts as live heap, and so spaces out collections. It is never touched, and takes no memory.
var ballast []byte //nolint:unused // holding it is its use

// putOffCollection lets the heap grow to 96 MiB, in place of 4, before the first garbage collection.
// Most commands are over by then; longer ones get as much again beyond the usual room.
func putOffCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(2400)
		runtime.AddCleanup(new([64]byte), func(percent int) {
			ballast = make([]byte, 96<<20)
			debug.SetGCPercent(percent)
		}, usual)
	}
}
