// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work with each index below count, and stops early if ctx ends.
// A panic in work is raised again in the caller, which can recover from it.
func Each(ctx context.Context, count int, work func(index int)) error {
	var next atomic.Int64
	var fault atomic.Pointer[string]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				fault.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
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
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// Map returns the result of work for each item, in the items' order.
func Map[T, R any](ctx context.Context, items []T, work func(T) R) ([]R, error) {
	results := make([]R, len(items))
	return results, Each(ctx, len(items), func(index int) { results[index] = work(items[index]) })
}
