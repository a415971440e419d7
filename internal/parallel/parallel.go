// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with each index below count, and stops early if ctx ends.
func Each(ctx context.Context, count int, work func(index int)) error {
	var next atomic.Int64
	drain := func() {
		for index := int(next.Add(1)) - 1; index < count && ctx.Err() == nil; index = int(next.Add(1)) - 1 {
			work(index)
		}
	}
	var helpers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	return ctx.Err()
}

// Map returns the result of work for each item, in the items' order.
func Map[T, R any](ctx context.Context, items []T, work func(T) R) ([]R, error) {
	results := make([]R, len(items))
	return results, Each(ctx, len(items), func(index int) { results[index] = work(items[index]) })
}
