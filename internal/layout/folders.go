package layout

import (
	"path"
	"slices"
	"strings"
)

// Within reports whether file is folder or lies below it. The root is ".".
func Within(folder, file string) bool {
	return folder == "." || (strings.HasPrefix(file, folder) && (len(file) == len(folder) || file[len(folder)] == '/'))
}

// Upwards returns a folder and each folder above it, ending with ".".
func Upwards(folder string) []string {
	folders := []string{folder}
	for folder != "." && folder != "/" {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// inFolder reports whether any folder above a file has one of the names.
func inFolder(file string, names ...string) bool {
	_, _, found := cutAtFolder(file, names...)
	return found
}

// cutAtFolder splits a path around the first folder that has one of the names.
// above is "" or ends with a slash.
func cutAtFolder(file string, names ...string) (above, below string, found bool) {
	for rest := file; ; {
		folder, below, more := strings.Cut(rest, "/")
		if !more {
			return "", "", false
		}
		if slices.Contains(names, folder) {
			return file[:len(file)-len(rest)], below, true
		}
		rest = below
	}
}

// cutAtFolders is cutAtFolder for a run of folders, such as "src/main/".
func cutAtFolders(file, folders string) (above string, found bool) {
	if strings.HasPrefix(file, folders) {
		return "", true
	}
	at := strings.Index(file, "/"+folders)
	return file[:at+1], at >= 0
}

// under reports whether a file lies below a run of folders, at any depth.
func under(file, folders string) bool {
	_, found := cutAtFolders(file, folders)
	return found
}

// stemOf returns a file's name without its extension.
func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
