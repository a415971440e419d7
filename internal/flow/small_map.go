package flow

// smallMap is a map that keeps its order, and costs little while it is small, as nearly all are.
type smallMap[K comparable, V any] struct {
	entries []entry[K, V]
	byKey   map[K]V // the entries again, once they are many
}

type entry[K comparable, V any] struct {
	key  K
	item V
}

const maxSearched = 64

func (t *smallMap[K, V]) find(key K) (item V) {
	if t.byKey != nil {
		return t.byKey[key]
	}
	for _, e := range t.entries {
		if e.key == key {
			return e.item
		}
	}
	return item
}

// add enters a key that the table lacks, and returns its item.
func (t *smallMap[K, V]) add(key K, item V) V {
	if t.entries = append(t.entries, entry[K, V]{key, item}); len(t.entries) > maxSearched {
		if t.byKey == nil {
			t.byKey = map[K]V{}
		}
		for _, e := range t.entries[len(t.byKey):] {
			t.byKey[e.key] = e.item
		}
	}
	return item
}
