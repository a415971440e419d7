package sandbox

import (
	"os"
	"path/filepath"
	"strings"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// within reports whether path is folder or lies in it.
func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

// resolve resolves the links in the part of a path that exists.
func resolve(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	return followLinks(path, os.Readlink)
}

// followLinks resolves an absolute path, and asks readlink about each step of the way.
func followLinks(path string, readlink func(string) (string, error)) string {
	const maxLinks = 40
	done, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0 && links < maxLinks; {
		next := filepath.Join(done, rest[0])
		rest = rest[1:]
		destination, err := readlink(next)
		if err != nil {
			done = next
			continue
		}
		if filepath.IsAbs(destination) {
			done = "/"
		}
		rest = append(strings.Split(destination, "/"), rest...)
		links++
	}
	return done
}
