package model

import (
	"fmt"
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
