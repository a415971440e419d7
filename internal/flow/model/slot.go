package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Slot names a part of a call: "0", "2+" (and all after it), "self", a keyword,
// or "0.url", a property of an argument, at any depth.
type Slot struct {
	Position int // or Receiver, or ByKeyword
	Onward   bool
	Keyword  string
	Property string
}

// The positions that are not an argument's index.
const (
	Receiver  = -1
	ByKeyword = -2
)

// AnyKeyword is the keyword that stands for all named arguments.
const AnyKeyword = "keywords"

func parseSlots(words Words, fallback ...Slot) ([]Slot, error) {
	names, err := words.expanded()
	if len(names) == 0 {
		return fallback, err
	}
	slots := make([]Slot, len(names))
	for i, name := range names {
		if slots[i], err = parseSlot(name); err != nil {
			return nil, err
		}
	}
	return slots, nil
}

func parseSlot(text string) (Slot, error) {
	name, property, _ := strings.Cut(text, ".")
	name, onward := strings.CutSuffix(name, "+")
	slot := Slot{Onward: onward, Property: property}
	switch {
	case name == "self":
		slot.Position = Receiver
	case name != "" && name[0] > '9' && !onward:
		slot.Position, slot.Keyword = ByKeyword, name
	default:
		position, err := strconv.Atoi(name)
		if err != nil || position < 0 {
			return slot, fmt.Errorf("%q is not an argument; write a position from 0, such as 1 or 1+, a keyword, or self", text)
		}
		slot.Position = position
	}
	return slot, nil
}

// Condition is a test on a call: "SLOT=a|b", "mark=NAME", "file=TEXT",
// "annotated=NAME", "receiver=NAME" or "looks=sql".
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
)

var (
	testNames = []string{"", "mark", "file", "annotated", "looks", "receiver", "later", "requires", "then"}
	looks     = []string{"sql", "html", "built", "slow-pattern", "record"}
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
