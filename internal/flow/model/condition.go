package model

import (
	"fmt"
	"slices"
	"strings"
)

// Condition is a test on a call: on an argument, as "shell=true" is, or by one of
// testNames, as "looks=sql" is.
type Condition struct {
	Test   Test
	Slot   Slot
	Values []string // any will do
}

// Test is what a Condition looks at.
type Test uint8

// The tests.
const (
	Argument Test = iota
	Marked
	InFile
	Annotated
	Looks
	Called
	Later
	Requires
	Chained
	Named
)

var (
	testNames = []string{
		Marked: "mark", InFile: "file", Annotated: "annotated", Looks: "looks", Called: "receiver", Later: "later", Requires: "requires", Chained: "then",
		Named: "filename",
	}
	looks = []string{"sql", "html", "built", "slow-pattern", "record"}
)

func parseConditions(words Words) ([]Condition, error) {
	var conditions []Condition
	for _, word := range words.fields() {
		subject, values, _ := strings.Cut(word, "=")
		if subject == "" || values == "" {
			return nil, fmt.Errorf("%q is not a condition; write one such as shell=true, without spaces", word)
		}
		condition := Condition{Values: strings.Split(values, "|")}
		if test := slices.Index(testNames, subject); test > 0 {
			condition.Test = Test(test)
		} else if slot, err := parseSlot(subject); err != nil {
			return nil, err
		} else {
			condition.Slot = slot
		}
		for _, value := range condition.Values {
			if condition.Test == Looks && !slices.Contains(looks, value) {
				return nil, unknownChoice(value, "look", looks)
			}
		}
		conditions = append(conditions, condition)
	}
	return conditions, nil
}
