package layout

// IsDependencyFile reports whether a file declares dependencies, or pins their versions.
func IsDependencyFile(file string) bool { return IsManifest(file) || IsLock(file) }
