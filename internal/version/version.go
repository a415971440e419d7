// Package version says which lingflow this is.
package version

import "runtime/debug"

// stamped is set by the linker in a release build.
var stamped string

// String returns the release, or the module's version in a build from source.
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
