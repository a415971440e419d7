package trace

import (
	"fmt"
	"slices"
	"strings"
)

// arrange puts each parent before its children, and refuses a cycle.
func (b *builder) arrange() error {
	slices.SortFunc(b.Requirements, func(x, y *Requirement) int { return strings.Compare(sortKey(x.ID), sortKey(y.ID)) })
	for _, relation := range []struct {
		wording string
		next    func(*Requirement) []string
	}{
		{"are each other's parents", func(r *Requirement) []string { return appendNew(nil, r.Parent) }},
		{"depend on each other", func(r *Requirement) []string { return r.DependsOn }},
	} {
		cleared := map[string]bool{}
		for _, r := range b.Requirements {
			if cycle := b.cycleFrom([]string{r.ID}, relation.next, cleared); cycle != nil {
				return fmt.Errorf("these requirements %s in a cycle: %s", relation.wording, strings.Join(cycle, " -> "))
			}
		}
	}
	var roots []string
	for _, r := range b.Requirements {
		if parent := b.find(r.Parent); parent != nil {
			parent.Children = append(parent.Children, r.ID)
		} else {
			roots = append(roots, r.ID)
		}
	}
	b.Requirements = b.Requirements[:0]
	b.place(roots, 0)
	return nil
}

// sortKey puts REQ-2 before REQ-10.
func sortKey(id string) string {
	stem := strings.TrimRight(id, "0123456789")
	return fmt.Sprintf("%s\x00%020s", strings.ToLower(stem), id[len(stem):])
}

func (b *builder) cycleFrom(trail []string, next func(*Requirement) []string, cleared map[string]bool) []string {
	last := trail[len(trail)-1]
	if first := slices.Index(trail, last); first < len(trail)-1 {
		return trail[first:]
	}
	for _, id := range next(b.find(last)) {
		if cleared[id] {
			continue
		}
		if cycle := b.cycleFrom(append(trail, id), next, cleared); cycle != nil {
			return cycle
		}
	}
	cleared[last] = true
	return nil
}

func (b *builder) place(ids []string, depth int) {
	for _, id := range ids {
		r := b.find(id)
		r.Depth, b.Requirements = depth, append(b.Requirements, r)
		b.place(r.Children, depth+1)
	}
}
