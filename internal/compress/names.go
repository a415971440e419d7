package compress

import (
	"cmp"
	"slices"
	"strings"
)

// When room is short, most lines that name something cannot be kept. A list of
// those names costs far less, and tells the model what it can search for.
const namesOpening, namesClosing = "[names in what was cut:", "]"

// reserveForNames sets an eighth of the room aside, if the list is worth it and
// there is an answer to put it in.
func (s *selection) reserveForNames() int {
	const least, most = 40, 2000
	first := slices.IndexFunc(s.turns, func(t turn) bool { return !t.pinned })
	if s.room/8 < least || first < 0 || s.messages[s.turns[first].messages.first].Role != Assistant {
		return 0
	}
	reserved := min(s.room/8, most)
	s.names.origin, s.room = s.turns[first].messages.first, s.room-reserved
	return reserved
}

// listNames spends what was reserved, and gives back the rest.
func (s *selection) listNames(reserved int) {
	s.room += reserved
	if list := s.missingNames(reserved); list != "" {
		s.names.add(list)
		s.names.hasWords, s.room = true, s.room-s.counter.Count(list)-markerCost
	}
}

// missingNames lists the names that no kept line has, the best for their cost first.
func (s *selection) missingNames(room int) string {
	const longestName = 100
	type name struct {
		text string
		cost int
		rate float32
	}
	var names []name
	for id, t := range s.terms {
		if !s.hasTerm[id] && t.shape != plainWord && len(t.text) <= longestName {
			cost := s.counter.Count(" " + t.text)
			names = append(names, name{t.text, cost, t.worth / float32(cost)})
		}
	}
	slices.SortStableFunc(names, func(a, b name) int { return cmp.Compare(b.rate, a.rate) })
	var list strings.Builder
	room -= s.counter.Count(namesOpening+namesClosing) + markerCost
	for _, n := range names {
		if n.cost <= room {
			list.WriteString(" " + n.text)
			room -= n.cost
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return namesOpening + list.String() + namesClosing
}
