package cleanup

import (
	"fmt"
	"math/bits"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// A copy has at least minLines lines of code and minWeight nodes that are not data.
const (
	minLines  = 8
	minWeight = 50
)

// Every stride-th run of gram lines is indexed, so each copy holds a whole indexed run.
const (
	stride = 4
	gram   = minLines - stride + 1
)

// fingerprint stands for a line of code: 16 bits of hash, 8 for how far it is below
// the last, and 8 for its weight. A filler, for a long gap, has no hash.
type fingerprint uint32

func (p fingerprint) hash() uint32 { return uint32(p >> 16) }
func (p fingerprint) step() int    { return int(p >> 8 & 0xff) }
func (p fingerprint) weight() int  { return int(p & 0xff) }

// fingerprintsOf hashes the nodes that start on each line. Comments, spacing, brackets and
// imports leave no trace, and neither do the names of local variables.
func fingerprintsOf(file *ir.File, bindings resolve.Bindings) packed {
	hashes, weights := make([]uint64, file.LineCount()+2), make([]int, file.LineCount()+2)
	var line int
	var span ir.Span
	file.Root().Walk(func(node ir.Node) bool {
		kind := node.Kind()
		if kind == ir.Imports || node.Role() == ir.Doc {
			return false
		}
		if kind == ir.Module || kind == ir.Block {
			return true
		}
		if start := node.Span().Start; line == 0 || start < span.Start || start > span.End {
			line = file.LineOf(start)
			span = file.LineSpan(line)
		}
		hash := uint64(kind)
		if variable := bindings.Of(node); kind != ir.Func && (variable == nil || !variable.Local()) {
			hash += hashOf(node.Text())
		}
		hashes[line] = cache.Mix(hashes[line], hash)
		switch kind {
		case ir.String, ir.Number, ir.Bool, ir.Null, ir.Pair, ir.Label, ir.List, ir.Map, ir.Param, ir.TypeName:
		default:
			weights[line]++
		}
		return true
	})
	var fingerprints []fingerprint
	step := 0
	for line := 1; line < len(hashes); line++ {
		if step++; hashes[line] != 0 {
			fingerprints, step = append(fingerprints, fingerprint(max(hashes[line]>>48, 1)<<16)|fingerprint(step<<8|min(weights[line], 0xff))), 0
		} else if step == 0xff {
			fingerprints, step = append(fingerprints, 0xff<<8), 0
		}
	}
	return pack(fingerprints)
}

// run is a range of a file's fingerprints.
type run struct {
	summary    *summary
	start, end int
}

func (s *summary) fingerprint(index int) fingerprint { return fingerprint(s.fingerprints.at(index)) }

func (r run) place() finding.Place {
	s := r.summary
	for line := 0; len(s.lineNumbers) < s.fingerprints.len(); {
		line += s.fingerprint(len(s.lineNumbers)).step()
		s.lineNumbers = append(s.lineNumbers, line)
	}
	return finding.Place{Path: s.source.Path, Line: s.lineNumbers[r.start], EndLine: s.lineNumbers[r.end-1]}
}

func (r run) weight() (weight int) {
	for index := r.start; index < r.end; index++ {
		weight += r.summary.fingerprint(index).weight()
	}
	return weight
}

// gramIndex remembers where each run of lines was first seen.
type gramIndex []gramSlot

type gramSlot struct{ hash, summary, at uint32 }

func (x gramIndex) slot(hash uint32) *gramSlot {
	mask := uint32(len(x) - 1)
	index := hash >> 1 & mask
	for x[index].hash != 0 && x[index].hash != hash {
		index = (index + 1) & mask
	}
	return &x[index]
}

// findCopies reports each run of lines that an earlier file, or an earlier part of its own, has too.
// It returns the project's rates with them.
func findCopies(summaries []summary) ([]finding.Finding, Figures) {
	lines, duplicated := 0, 0
	for index := range summaries {
		lines += summaries[index].fingerprints.len()
	}
	seen := make(gramIndex, 2<<bits.Len(uint(lines/stride+len(summaries))))
	var found []finding.Finding
	for index := range summaries {
		s, done := &summaries[index], 0
		for at := 0; at+gram <= s.fingerprints.len(); at++ {
			hash := gramHash(s, at)
			slot := seen.slot(hash)
			if slot.hash == 0 && at%stride == 0 {
				*slot = gramSlot{hash, uint32(index), uint32(at)}
			} else if slot.hash != 0 && at >= done {
				first, again := widen(run{&summaries[slot.summary], int(slot.at), int(slot.at)}, run{s, at, at}, done)
				if again.end-again.start >= minLines && again.weight() >= minWeight {
					found, duplicated, done = append(found, copyFinding(first, again)), duplicated+again.end-again.start, again.end
				}
			}
		}
	}
	return found, newFigures(summaries, duplicated, lines)
}

func gramHash(s *summary, at int) uint32 {
	var hash uint64
	for index := at; index < at+gram; index++ {
		hash = bits.RotateLeft64(hash, 13) ^ uint64(s.fingerprint(index).hash())
	}
	return uint32(cache.Mix(hash, 0)>>32) | 1
}

// maxCopy bounds the work on a long stretch that repeats itself. A longer copy is reported in parts.
const maxCopy = 2000

// widen grows two runs while their lines are equal and they do not overlap. The second starts at floor or later.
func widen(first, again run, floor int) (run, run) {
	equal := func(a, b int) bool {
		return first.summary.fingerprint(a).hash() == again.summary.fingerprint(b).hash() && (first.summary != again.summary || first.end < again.start)
	}
	for again.end-again.start < maxCopy && first.end < first.summary.fingerprints.len() && again.end < again.summary.fingerprints.len() && equal(first.end, again.end) {
		first.end, again.end = first.end+1, again.end+1
	}
	for again.end-again.start < maxCopy && first.start > 0 && again.start > floor && equal(first.start-1, again.start-1) {
		first.start, again.start = first.start-1, again.start-1
	}
	return first, again
}

func copyFinding(first, again run) finding.Finding {
	original := first.place()
	found := duplicatedCode.In(again.place(), fmt.Sprintf("These %d lines of code repeat %s:%d.", again.end-again.start, original.Path, original.Line))
	found.Related = []finding.Step{{Place: original, Note: "the other copy"}}
	return found
}
