package resolve

import (
	"cmp"
	"crypto/sha256"
	encoding "encoding/binary"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// Outline holds a hash for each premise that one version of a file bears on. None
// depends on where code stands in the file.
type Outline string

// Outline returns that of a file, which is empty unless it is in a subject language.
func (x *Index) Outline(source *project.Source) Outline {
	file := source.IR()
	if file == nil {
		return ""
	}
	o := &outliner{unit: x.unit(file).unit, marks: marks{}}
	o.marks.add(o.id.premise(existence, ""), o.part(file.Root(), uint64(min(len(file.Errors), 1))))
	o.markNames()
	o.markSubjects(source)
	return o.marks.outline()
}

// Outdated returns the premises on which two outlines differ.
func Outdated(before, after Outline) []Premise {
	var outdated []Premise
	old := before.marks()
	for premise, hash := range after.marks() {
		if was, known := old[premise]; !known || was != hash {
			outdated = append(outdated, premise)
		}
		delete(old, premise)
	}
	return slices.AppendSeq(outdated, maps.Keys(old))
}

type marks map[Premise]uint64

func (m marks) add(premise Premise, hash uint64) { m[premise] = cache.Mix(m[premise], hash) }

const markSize = 4 + 8

func (m marks) outline() Outline {
	packed := make([]byte, 0, markSize*len(m))
	for premise, hash := range m {
		packed = encoding.LittleEndian.AppendUint64(encoding.LittleEndian.AppendUint32(packed, uint32(premise)), hash)
	}
	return Outline(packed)
}

func (o Outline) marks() marks {
	m := make(marks, len(o)/markSize)
	for mark := range slices.Chunk([]byte(o), markSize) {
		m[Premise(encoding.LittleEndian.Uint32(mark))] = encoding.LittleEndian.Uint64(mark[4:])
	}
	return m
}

// outliner cuts a file into parts. A part is a function's body, or else a child of
// a region, less the content of the regions within it. Its hash covers the parts around it.
type outliner struct {
	*unit
	marks marks
	// stretches say, in order, which part the nodes from an ID on belong to.
	stretches []stretch
	buffer    []byte
}

type stretch struct {
	start int
	hash  uint64
}

func (o *outliner) part(node ir.Node, around uint64) uint64 {
	regions := o.describe(node, around)
	hash := o.sum()
	o.stretches = append(o.stretches, stretch{node.ID(), hash})
	for _, region := range regions {
		premise := o.id.region(region)
		o.marks.add(premise, hash)
		if region.Parent().Kind() == ir.Func {
			o.marks.add(premise, o.body(region, hash))
		} else {
			for child := range region.Children() {
				o.marks.add(premise, o.part(child, hash))
			}
		}
		o.stretches = append(o.stretches, stretch{region.After(), hash})
	}
	return hash
}

// describe fills the buffer with a part's nodes and text, and returns its regions.
func (o *outliner) describe(part ir.Node, around uint64) (regions []ir.Node) {
	o.buffer = encoding.LittleEndian.AppendUint64(o.buffer[:0], around)
	rest := part.Span()
	part.Walk(func(node ir.Node) bool {
		o.buffer = encoding.AppendUvarint(append(o.buffer, byte(node.Kind()), byte(node.Role())), uint64(node.Flags()))
		o.buffer = append(append(o.buffer, node.Text()...), 0)
		if !node.IsRegion() {
			return true
		}
		regions = append(regions, node)
		if hole := node.Span(); rest.Start <= hole.Start && hole.End <= rest.End {
			o.buffer, rest.Start = append(o.buffer, o.file.Source[rest.Start:hole.Start]...), hole.End
		}
		return false
	})
	o.buffer = append(o.buffer, o.file.Slice(rest)...)
	return regions
}

func (o *outliner) body(region ir.Node, head uint64) uint64 {
	o.buffer = encoding.LittleEndian.AppendUint64(o.buffer[:0], cache.Mix(head, uint64(region.Size())))
	o.buffer = append(o.buffer, region.Source()...)
	hash := o.sum()
	o.stretches = append(o.stretches, stretch{region.ID() + 1, hash})
	return hash
}

// sum is a hash that an edit cannot be crafted to keep.
func (o *outliner) sum() uint64 {
	sum := sha256.Sum256(o.buffer)
	return encoding.LittleEndian.Uint64(sum[:])
}

// mark makes a premise cover the parts that hold some nodes.
func (o *outliner) mark(premise Premise, nodes ...ir.Node) {
	for _, node := range nodes {
		next, _ := slices.BinarySearchFunc(o.stretches, node.ID()+1, func(s stretch, id int) int { return cmp.Compare(s.start, id) })
		o.marks.add(premise, o.stretches[next-1].hash)
	}
}

func (o *outliner) markNames() {
	for _, variable := range o.variables {
		if variable.shared() {
			premise := o.id.premise(definitions, variable.Name)
			o.mark(premise, variable.Scope)
			o.mark(premise, variable.Defs...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.exports)) {
		o.mark(o.id.premise(exportsOfName, name), o.exports[name]...)
	}
	o.marks.add(o.id.premise(manyExports, ""), uint64(min(len(o.exports), 2)))
	o.mark(o.id.premise(wildcardList, ""), o.wildcards...)
	for function := range o.file.Root().Find(ir.Func) {
		if function.Has(ir.Constructor) {
			o.mark(o.id.premise(constructorList, ""), function)
		}
	}
	for call := range o.file.Root().Find(ir.Call) {
		callee := call.Child(ir.Callee)
		if o.mark(o.id.premise(callsOfName, call.SimpleName()), call); o.renames(callee) {
			o.mark(o.id.premise(renamedCalls, ""), call)
		}
	}
}

func (o *outliner) markSubjects(source *project.Source) {
	for _, topic := range topicsOf(source.Language) {
		subjectsOf(source, topic) // noted now, while the file is parsed
		subjects(source, topic, func(subject string, at ir.Node) {
			if premise := searchPremise(source.Language, topic, subject); at.OK() {
				o.mark(premise, at)
			} else {
				o.marks[premise] |= 1
			}
		})
	}
}
