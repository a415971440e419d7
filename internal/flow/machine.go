package flow

import (
	"hash/maphash"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// machine runs the functions of one file on abstract values. Nothing in it is
// shared with another file's, so a result cannot depend on the order of files.
type machine struct {
	state
	file     *ir.File
	language ir.Language
	index    *answers
	models   *model.Set
	views    *views

	frame   *frame
	catches []*catch
	// detached counts the evaluations under way that stand outside the path being
	// followed, such as that of a global's initial value. They report nothing.
	detached   int
	exposed    bool // the current entry point has met request data
	vouches    int  // how often a guard has vouched for something
	nesting    int
	providers  []ir.Node // the dependencies that are being resolved
	workBefore int       // the current entry point
	cutShort   string    // why a part of the file was not followed

	seed          maphash.Seed // for the features of late calls
	statics       map[*resolve.Variable]*cell
	definitions   map[resolve.Ref]*value
	sources       map[string]*datum
	marks         map[string]*cell
	canonical     map[string]string
	summaries     map[summaryKey]*summary
	freeVariables map[ir.Node][]*resolve.Variable
	surveys       map[ir.Node]*survey
	aliases       map[string]bool
	texts         map[fileText]bool
	called        map[string]bool  // the names that the file calls
	served        map[ir.Node]bool // functions that were run as handlers
	templates     map[string]*template
	folders       map[ir.Node][]string // of templates, as each file's application sets them
	passages      map[ir.Node]passage
	mounted       map[*resolve.Variable]passage // by each router's "use" so far
	files         map[string]*object            // what the entry point has written, by path
	lasting       []*resolve.Variable           // the file's own among the statics
	memories      []memory
	globals       *object
	claimed       []fact // by the validators before the current handler
	scouting      bool   // other files are being run for their routes alone
	scouted       bool

	report
}

// frame is one call of a function.
type frame struct {
	function ir.Node
	outer    *frame // of the function that it is written in
	caller   *frame
	call     *call // nil for an entry point
	depth    int
	idle     int // how many calls in a row, up to this one, were given no data
	self     *value
	handler  *model.Handler
	entry    bool // called from outside, not by code that we follow

	variables map[*resolve.Variable]*cell
	cells     []*cell
	captured  bool
	finished  bool
	closures  []*object

	vouchesBefore int
	exits         *fork
	result        *value
	yielded       *value
	jumps         []*jumpTarget
	deferred      []*call
}

// gone reports whether nothing can read the frame's variables any more.
func (f *frame) gone() bool { return f != nil && f.finished && !f.captured }

// Bounds on the work for one entry point, in steps of about a node each.
const (
	// thriftAfter is where a summary starts to answer after one run of its function.
	thriftAfter = 50_000
	// maxSampledWork is where calls with inputs too large to look through are no longer run again.
	maxSampledWork = 300_000
	maxWork        = 3_000_000
	maxNesting     = 2_000
	maxDepth       = 48
)

func newMachine(file *ir.File, index *resolve.Index, models *model.Set) *machine {
	return &machine{
		file: file, language: file.Language, index: newAnswers(index), models: models, seed: maphash.MakeSeed(),
		statics: map[*resolve.Variable]*cell{}, definitions: map[resolve.Ref]*value{}, sources: map[string]*datum{},
		marks: map[string]*cell{}, canonical: map[string]string{}, summaries: map[summaryKey]*summary{},
		surveys: map[ir.Node]*survey{}, aliases: map[string]bool{}, served: map[ir.Node]bool{}, templates: map[string]*template{},
		texts: map[fileText]bool{}, passages: map[ir.Node]passage{}, mounted: map[*resolve.Variable]passage{},
		files: map[string]*object{}, globals: &object{shape: opaque},
		report: report{flowAt: map[way]int{}, sinkAt: map[sinkKey]int{}},
	}
}

// start runs an entry point, and then puts every cell back as it was.
func (m *machine) start(run func()) {
	clear(m.summaries)
	clear(m.sources)
	clear(m.mounted)
	clear(m.files)
	m.workBefore = m.work
	m.frame, m.exposed = &frame{}, false
	before := m.fork()
	run()
	m.rewind(before)
}

// spend takes one step, and reports whether there was one left.
func (m *machine) spend() bool {
	m.work++
	switch {
	case m.spent() > maxWork:
		m.cutShort = "a function needs more steps than the limit allows"
	case m.nesting > maxNesting:
		m.cutShort = "code is nested too deeply"
	default:
		return true
	}
	return false
}

// spent returns the steps that the current entry point has taken.
func (m *machine) spent() int { return m.work - m.workBefore }

func (m *machine) thrifty() bool { return m.spent() > thriftAfter }

// detach evaluates something that does not belong to the current path, and keeps
// the objects that it makes whichever way that path is undone.
func (m *machine) detach(evaluate func() *value) *value {
	current, catches, dead, mark := m.frame, m.catches, m.dead, len(m.trail)
	m.frame, m.catches, m.dead = &frame{depth: current.depth, caller: current}, nil, false
	m.detached++
	v := evaluate()
	m.detached--
	m.frame, m.catches, m.dead, m.trail = current, catches, dead, m.trail[:mark]
	return v
}
