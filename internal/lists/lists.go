// Package lists holds the operations on slices that package slices lacks. None changes its argument.
package lists

import (
	"cmp"
	"slices"
)

// Filter returns the items to keep, or nil if there is none.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what convert makes of each item. It is never nil, so in JSON it is a list.
func Map[T, R any](items []T, convert func(T) R) []R {
	converted := make([]R, len(items))
	for index, item := range items {
		converted[index] = convert(item)
	}
	return converted
}

// Every reports whether all items pass a test, as those of an empty list do.
func Every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// Head returns the first items, up to a limit.
func Head[T any](items []T, limit int) []T {
	return slices.Clip(items[:min(len(items), limit)])
}

// Union returns the distinct items of the lists, sorted.
func Union[T cmp.Ordered](lists ...[]T) []T {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// GroupBy returns the items of each key, in order.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
}
