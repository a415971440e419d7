package ir

import "sync"

// Derived returns what build makes of a whole file, which is worked out once for each type T.
// It counts as a read of all of the file.
func Derived[T any](f *File, build func(*File) T) T {
	f.read.note()
	key := (*T)(nil)
	get, known := f.derived.Load(key)
	if !known {
		get, _ = f.derived.LoadOrStore(key, sync.OnceValue(func() T { return build(f) }))
	}
	return get.(func() T)()
}
