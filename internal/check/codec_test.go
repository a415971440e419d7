package check

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/cache"
)

// A field that is added to a result, and not to its encoding, fails here.
func TestEveryFieldSurvivesTheCache(t *testing.T) {
	var want Result
	fill(reflect.ValueOf(&want).Elem(), new(int))
	var writer cache.Writer
	WriteResult(&writer, want)
	if diff := cmp.Diff(want, ReadResult(cache.NewReader(writer.Bytes()))); diff != "" {
		t.Error(diff)
	}
}

var setByTheGate = []string{"Check", "Fingerprint", "Source", "Details"}

func fill(value reflect.Value, next *int) {
	*next++
	switch value.Kind() {
	case reflect.Struct:
		for index := range value.NumField() {
			if !slices.Contains(setByTheGate, value.Type().Field(index).Name) {
				fill(value.Field(index), next)
			}
		}
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(value.Index(0), next)
		fill(value.Index(1), next)
	case reflect.String:
		value.SetString(fmt.Sprint("文", *next))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Uint8:
		value.SetUint(uint64(*next%3 + 1))
	default:
		value.SetInt(int64(*next))
	}
}
