package view

import (
	"slices"
	"strings"
)

// loop gives a name to each element of a list, or to one value.
type loop struct {
	at   int
	name string
	of   []string
}

func loopsIn(d dialect, text string) []loop {
	var loops []loop
	for _, match := range d.loop.FindAllStringSubmatchIndex(text, -1) {
		found := loop{at: match[0], name: "this"}
		for i, group := range d.loop.SubexpNames() {
			if match[2*i] < 0 {
				continue
			}
			switch written := text[match[2*i]:match[2*i+1]]; group {
			case "name":
				found.name = written
			case "list":
				found.of = append(strings.Split(written, "."), Element)
			case "value":
				found.of = strings.Split(written, ".")
			}
		}
		loops = append(loops, found)
	}
	return loops
}

func reads(expression string, loops []loop, at int) [][]string {
	var all [][]string
	for _, word := range words().FindAllString(expression, -1) {
		if strings.ContainsAny(word[:1], `"'|`) {
			continue
		}
		parts := partsOf(word)
		if len(parts) == 0 {
			continue
		}
		for _, l := range slices.Backward(loops) {
			if l.at < at && l.name == parts[0] {
				parts = slices.Concat(l.of, parts[1:])
			} else if l.at < at && l.name == "this" { // Handlebars looks in the element first
				all = append(all, slices.Concat(l.of, parts))
			}
		}
		all = append(all, parts)
	}
	return all
}

func partsOf(word string) []string {
	var parts []string
	for part := range strings.SplitSeq(strings.TrimPrefix(strings.TrimPrefix(word, "$."), "locals."), ".") {
		name, index, indexed := strings.Cut(strings.TrimSuffix(part, "?"), "[")
		if !strings.HasSuffix(name, "(") {
			parts = append(parts, name)
		}
		if key := strings.Trim(index, `"']`); indexed && strings.ContainsAny(index, `"'`) {
			parts = append(parts, key)
		} else if indexed {
			parts = append(parts, Element)
		}
	}
	return parts
}
