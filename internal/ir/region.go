package ir

import (
	"iter"
	"sort"
	"sync/atomic"
)

// A region is a node outside every function's body whose children can change
// while the node and all around it stay the same: the Module, an Imports, and the
// Body of a Class or a Func. A file notes when each region was last looked into,
// so that a cache can tell what a reader cannot have seen.
type region struct {
	id         int32
	entered    lastRead
	throughout atomic.Uint64 // one past the moment at which all the regions in it were last entered
}

// regionRole says what a node has to do with regions.
type regionRole uint8

const (
	holdsRegion regionRole = iota + 1
	isRegion
)

// Moment is a time on the clock by which reads are noted.
type Moment uint64

var clock atomic.Uint64

// Now returns a moment that is later than every read so far.
func Now() Moment { return Moment(clock.Add(1)) }

type lastRead struct{ last atomic.Uint64 }

func (s *lastRead) note() {
	now := clock.Load()
	for last := s.last.Load(); last < now && !s.last.CompareAndSwap(last, now); {
		last = s.last.Load()
	}
}

func (s *lastRead) since(moment Moment) bool { return s.last.Load() >= uint64(moment) }

// Whole returns the source, and notes that all of the file was read. A check that
// searches the text of a file other than the one that it judges must get it here.
func (f *File) Whole() string {
	f.read.note()
	return f.Source
}

// Unwatched returns a twin of the file, with the same IDs, on which no read is noted.
// It is for building an index that keeps its own account of what an answer rests on.
func (f *File) Unwatched() *File {
	return &File{Text: f.Text, Path: f.Path, Language: f.Language, Comments: f.Comments, Errors: f.Errors, nodes: f.nodes, pool: f.pool}
}

// ReadSince reports whether any goroutine has called Whole since a moment.
func (f *File) ReadSince(moment Moment) bool { return f.read.since(moment) }

// EnteredSince yields the regions whose children any goroutine has looked at since a moment.
func (f *File) EnteredSince(moment Moment) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for index := range f.regions {
			if r := &f.regions[index]; r.entered.since(moment) && !yield(Node{f, r.id}) {
				return
			}
		}
	}
}

// IsRegion reports whether the node is the Module, or outside every function's
// body an Imports or the Body of a Class or a Func.
func (n Node) IsRegion() bool { return n.record().regionRole == isRegion }

// enter notes a look at the node's children.
func (n Node) enter() {
	if n.record().regionRole == isRegion {
		n.noteRegions(n.id + 1)
	}
}

// enterAll notes a look at the node's subtree.
func (n Node) enterAll() {
	if n.record().regionRole != 0 {
		n.noteRegions(n.record().after)
	}
}

// enterText notes a look at the node's source. What stands between a class's
// members or a module's statements belongs to no region.
func (n Node) enterText() {
	if n.record().regionRole == 0 {
		return
	}
	if n.enterAll(); n.Kind() != Func && n.Parent().Kind() != Func {
		n.file.read.note()
	}
}

func (n Node) noteRegions(end int32) {
	regions := n.file.regions
	from := func(id int32) int { return sort.Search(len(regions), func(i int) bool { return regions[i].id >= id }) }
	first := from(n.id)
	if first == len(regions) || regions[first].id >= end {
		return
	}
	// A reader may ask for one large class or module at each of its members.
	outermost, now := &regions[first], clock.Load()
	after := n.file.nodes[outermost.id].after
	if after <= end && outermost.throughout.Load() > now {
		first = from(after)
	}
	for index := first; index < len(regions) && regions[index].id < end; index++ {
		regions[index].entered.note()
	}
	if after <= end && outermost.throughout.Load() <= now {
		outermost.throughout.Store(now + 1)
	}
}

func (f *File) findRegions() {
	var ids []int32
	for id := int32(0); int(id) < len(f.nodes); id++ {
		r := &f.nodes[id]
		holder := f.nodes[r.parent].kind
		if id != 0 && r.kind != Imports && (r.role != Body || (holder != Func && holder != Class)) {
			continue
		}
		ids, r.regionRole = append(ids, id), isRegion
		for above := &f.nodes[r.parent]; above.regionRole == 0; above = &f.nodes[above.parent] {
			above.regionRole = holdsRegion
		}
		if holder == Func {
			id = r.after - 1
		}
	}
	f.regions = make([]region, len(ids))
	for index, id := range ids {
		f.regions[index].id = id
	}
}
