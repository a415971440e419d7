package testenv

import (
	"os"
	"testing"
)

// WithOwnCache runs a package's tests without touching the developer's cache.
func WithOwnCache(m *testing.M) {
	folder, err := os.MkdirTemp("", "lingflow-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	os.Setenv("XDG_CACHE_HOME", folder)
	m.Run()
}
