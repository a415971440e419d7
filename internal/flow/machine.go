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
	file          *ir.File
	language      ir.Language
	index         *memoIndex
	models        *model.Set
	templateCache *templateCache
	isTest        func(path string) bool

	state
	entryRun
	routing
	memos
	report

	frame   *frame
	catches []*catch
	passes  []*fork // of the loops that are being run, from the outermost
	// detached counts the evaluations under way that stand outside the path being
	// followed, such as that of a global's initial value. They report nothing.
	detached     int
	nesting      int
	factsApplied int          // counts calls of applyFacts, to tell cheaply that a function has made none
	providers    []ir.Node    // the FastAPI dependencies that are being resolved
	cutShort     string       // why a part of the file was not followed
	seed         maphash.Seed // for the features of late calls

	statics        map[*resolve.Variable]*cell // the variables that live in no running call
	ownGlobals     []*resolve.Variable         // the file's own among them
	saved          []savedData
	definitions    map[resolve.Ref]*value
	marks          map[string]*cell // by their name in the models
	requestGlobals *object          // Flask's g
	ranAsEntry     map[ir.Node]bool
}

// entryRun is what lasts while one entry point is run.
type entryRun struct {
	workBefore   int
	metRequest   bool // it is a handler, or has read request data
	sources      map[string]*datum
	readings     map[reading]*datum
	summaries    map[summaryKey]*summary
	mounted      map[*resolve.Variable]routeFacts // by each router's "use" so far
	writtenFiles map[string]*object               // by path
}

// routing is what the middleware before handlers has shown.
type routing struct {
	routeFacts    map[ir.Node]routeFacts // by handler
	claimed       []fact                 // by the validators before the current one
	findingRoutes bool                   // other files are being run for their routes alone
	foundRoutes   bool
}

// memos hold what depends on the code alone.
type memos struct {
	externals       map[externalKey]*value
	spellings       map[string]string
	surveys         map[ir.Node]*survey
	freeVariables   map[ir.Node][]*resolve.Variable
	aliases         map[string]bool // the file's own names for what the models may name
	calledNames     map[string]bool
	globalMembers   map[fileText]*value // by the file that assigns one, and its name
	admittedBy      map[*datum]*schema  // the schema that made a datum
	fileTexts       map[fileText]bool
	templates       map[string]*template
	templateFolders map[ir.Node][]string // as each file's application sets them
}

// Bounds on the work for one entry point, in steps of about a node each.
const (
	// softLimit is where a summary starts to answer after one run of its function.
	softLimit = 50_000
	// lateLimit is where it answers for every further call. By then each step has grown dear, with the cells that paths must merge.
	lateLimit  = 1_000_000
	maxWork    = 3_000_000
	maxNesting = 2_000 // of nodes, through all calls
	maxDepth   = 48    // of calls
)

func newMachine(e *Engine, file *ir.File) *machine {
	return &machine{
		file: file, language: file.Language, index: &memoIndex{Index: e.index}, models: e.models.For(file.Language),
		templateCache: &e.templates, isTest: e.IsTest, seed: maphash.MakeSeed(),
		state: state{now: 1}, statics: map[*resolve.Variable]*cell{}, definitions: map[resolve.Ref]*value{}, marks: map[string]*cell{},
		requestGlobals: &object{shape: opaque}, ranAsEntry: map[ir.Node]bool{},
		memos:   memos{surveys: map[ir.Node]*survey{}},
		routing: routing{routeFacts: map[ir.Node]routeFacts{}},
		report:  report{flowAt: map[flowKey]int{}, sinkAt: map[sinkKey]int{}},
	}
}

// start runs an entry point, and then puts every cell back as it was.
func (m *machine) start(run func()) {
	m.entryRun = entryRun{
		workBefore: m.work, sources: map[string]*datum{}, summaries: map[summaryKey]*summary{},
		mounted: map[*resolve.Variable]routeFacts{}, writtenFiles: map[string]*object{},
	}
	m.frame = &frame{}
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

func (m *machine) pastSoftLimit() bool { return m.spent() > softLimit }

// birth returns the moment for something that is made now.
func (m *machine) birth() moment {
	if m.detached > 0 {
		return 0
	}
	return m.now
}

// fresh marks an object as one that only the current path has.
func (m *machine) fresh(o *object) *object {
	born := m.birth()
	o.rest.born, o.keys.born, o.length.born, o.text.born = born, born, born, born
	return o
}

// detach evaluates something that does not belong to the current path, and keeps
// the objects that it makes whichever way that path is undone.
func (m *machine) detach(evaluate func() *value) *value {
	current, catches, dead, mark := m.frame, m.catches, m.dead, len(m.undo)
	m.frame, m.catches, m.dead = &frame{depth: current.depth, caller: current}, nil, false
	m.detached++
	v := evaluate()
	m.detached--
	m.frame, m.catches, m.dead, m.undo = current, catches, dead, m.undo[:mark]
	return v
}
