package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// putOffCollection lets the heap grow to 96 MiB, in place of 4, before the first
// garbage collection. Most commands are over by then; longer ones go on as usual.
func putOffCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(2400)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
