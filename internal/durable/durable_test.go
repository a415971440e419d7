package durable_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/lingflow/lingflow/internal/durable"
)

func TestAFailureRepeatsNoFinishedStep(t *testing.T) {
	engine := durable.SQLite(filepath.Join(t.TempDir(), "a b?#%.db"))
	errStep, errBetween := errors.New("in a step"), errors.New("between steps")
	var calls [2]int
	tries := 0
	fn := func(flow *durable.Flow, input json.RawMessage) (json.RawMessage, error) {
		tries++
		first, err := durable.Do(flow, durable.Step[string]{Name: "first", Run: func() (string, error) {
			calls[0]++
			return string(input), nil
		}})
		if err != nil {
			return nil, err
		}
		if tries == 1 {
			return nil, errBetween
		}
		second, err := durable.Do(flow, durable.Step[string]{Name: "second", Run: func() (string, error) {
			if calls[1]++; calls[1] == 1 {
				return "", errStep
			}
			return "0", nil
		}})
		if err != nil {
			return nil, err
		}
		return json.RawMessage(first[0] + second[0] + string(input)), nil
	}
	for index, want := range []error{errBetween, errStep, nil, nil} {
		output, err := engine.Run(t.Context(), "x", json.RawMessage{'1' + byte(index)}, fn)
		if !errors.Is(err, want) || (err == nil && string(output) != "101") {
			t.Fatalf("call %d: got %s, %v; want 101 or %v", index, output, err, want)
		}
	}
	if calls != [2]int{1, 2} || tries != 3 {
		t.Errorf("the steps ran %v times in %d tries; want [1 2] in 3", calls, tries)
	}
}

func TestStepsRunAtTheSameTime(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meet := func(value int) durable.Step[int] {
		return durable.Step[int]{Name: "meet", Run: func() (int, error) { both.Done(); both.Wait(); return value, nil }}
	}
	output, err := durable.SQLite(filepath.Join(t.TempDir(), "steps.db")).Run(t.Context(), "x", json.RawMessage("0"),
		func(flow *durable.Flow, _ json.RawMessage) (json.RawMessage, error) {
			results, err := durable.Do(flow, meet(1), meet(2))
			if err != nil {
				return nil, err
			}
			return json.Marshal(results)
		})
	if string(output) != "[1,2]" || err != nil {
		t.Errorf("got %s, %v", output, err)
	}
}

func TestARunLeavesOnlyItsDatabase(t *testing.T) {
	dir := t.TempDir()
	for _, failure := range []error{errors.New("cut off"), nil} {
		_, err := durable.SQLite(filepath.Join(dir, "steps.db")).Run(t.Context(), "x", json.RawMessage("0"),
			func(_ *durable.Flow, input json.RawMessage) (json.RawMessage, error) { return input, failure })
		if left, _ := os.ReadDir(dir); !errors.Is(err, failure) || len(left) != 1 {
			t.Errorf("got %v and the files %v; want %v and steps.db", err, left, failure)
		}
	}
}
