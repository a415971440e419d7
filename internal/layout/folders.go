package layout

import (
	"path"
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
