package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// Options describe a new run.
type Options struct {
	// ID, from [NewID], lets a caller note the run before it exists.
	ID string
	// Dir is a folder in the repository. The default is the current one.
	Dir string
	// Task may be empty if Spec is given.
	Task    string
	Require []string
	// Workflow is a name or a file, and Spec the file of an existing spec.
	Workflow, Spec string
	// From names the commit to start from. Without it, that is HEAD if nothing is uncommitted.
	From               string
	IncludeUncommitted bool
	// Unattended skips the stops at the spec and at acceptance.
	Unattended bool
	Budget     workflow.Budget
	// Trailers are added to each commit's message, as "Key: value".
	Trailers []string
	// Inputs are files that the caller has read from disk, and that need not be committed.
	Inputs []string
	// BaseTests, with coverage, have just run on From, and so need not run again.
	BaseTests *testrun.Result
}

func (o Options) validate() error {
	switch {
	case strings.TrimSpace(o.Task) == "" && o.Spec == "":
		return errors.New("say what to do, as in: lingflow run \"Let users sign up by e-mail\"")
	case len(o.Task) > workflow.MaxInput:
		return fmt.Errorf("the task is larger than the limit of %d MiB", workflow.MaxInput>>20)
	case o.From != "" && o.IncludeUncommitted:
		return errors.New("give --from or --include-uncommitted, not both")
	}
	return o.Budget.Validate()
}

// Prepare returns the run that options would start, with its plan frozen. It stores nothing.
func (e *Engine) Prepare(ctx context.Context, options Options) (*workflow.Run, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	checkout, err := repo.Open(cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	if checkout.Git == nil {
		return nil, fmt.Errorf("%s is not in a git repository, and a run ends in a branch; make one with: git init", checkout.Root)
	}
	run := &workflow.Run{Format: workflow.Format, ID: cmp.Or(options.ID, workflow.NewID()), Repository: checkout.Root, Sandbox: e.Sandbox, Leg: 1, Plan: workflow.Plan{
		Task: strings.ToValidUTF8(strings.TrimSpace(options.Task), "\uFFFD"), Require: options.Require, Unattended: options.Unattended,
		Started: time.Now(), Allowance: options.Budget, Trailers: options.Trailers,
	}}
	return run, e.plan(ctx, run, checkout, options)
}

// Create freezes a plan and stores it as a run. It runs nothing: [Engine.Resume] does.
func (e *Engine) Create(ctx context.Context, options Options) (id string, err error) {
	run, err := e.Prepare(ctx, options)
	if err != nil {
		return "", err
	}
	run.Progress = workflow.Progress{
		State: workflow.Running, Updated: run.Started, Tree: run.BaseTree, Budget: options.Budget, Records: []workflow.Record{},
		Nodes: map[string]*workflow.NodeState{}, Artifacts: map[string]string{}, Facts: expression.Values{steps.FactKind: string(spec.Feature), steps.FactChangedFiles: 0.0},
	}
	for _, node := range run.Graph.Nodes {
		run.Nodes[node.Name] = &workflow.NodeState{}
	}
	lease, err := e.Store.Hold(ctx, run.ID)
	if err != nil {
		return "", err
	}
	defer lease.Release()
	if err := attachBaseTests(ctx, run, lease, options.BaseTests); err != nil {
		return "", err
	}
	frozen, _ := policy.New(run.Policy) // it was just read
	return run.ID, lease.Save(ctx, run, newEntry("start", "start", IdentityAt(ctx, run.Repository).String(), "started: "+run.Title(), map[string]any{
		"task": redact.Text(run.Task), "base": run.Base, "policy": frozen.Digest(), "workflow": run.Graph, "unattended": run.Unattended,
	}))
}

// plan settles all that can be wrong before anything runs.
func (e *Engine) plan(ctx context.Context, run *workflow.Run, checkout *repo.Checkout, options Options) (err error) {
	var known bool
	if run.Author, known = checkout.Git.Identity(ctx); !known {
		run.Author = fallbackAuthor
	}
	if run.Base, err = e.chooseBase(ctx, checkout, run, options); err != nil {
		return err
	}
	if run.BaseTree, err = checkout.Git.TreeOf(ctx, run.Base); err != nil {
		return err
	}
	base, err := checkout.Git.Commit(ctx, run.Base)
	if err != nil {
		return err
	}
	defer base.Close()
	if err := freezePolicy(run, base, options.Workflow); err != nil {
		return err
	}
	if options.Spec != "" {
		if err := takeSpec(run, checkout, options.Spec); err != nil {
			return err
		}
	}
	if e.leftToWorkers(ctx, run) {
		run.Agent = e.Agent
		return nil
	}
	return e.checkAgents(run)
}

// fallbackAuthor signs commits where git has no identity.
var fallbackAuthor = repo.Identity{Name: "lingflow", Email: "lingflow@localhost"}

func freezePolicy(r *workflow.Run, base repo.Tree, graphName string) error {
	frozen, err := policy.Load(base)
	if err != nil {
		return err
	}
	settings, err := workflow.LoadSettings(frozen)
	if err != nil {
		return err
	}
	loaded, err := workflow.LoadGraph(frozen, cmp.Or(graphName, settings.Workflow), graphName != "", steps.Known().Vocabulary())
	if err != nil {
		return err
	}
	r.Policy, r.Graph = frozen.Files, *loaded
	return nil
}

func (e *Engine) checkAgents(run *workflow.Run) error {
	types := steps.Known()
	asking := lists.Filter(run.Graph.Nodes, types.AsksAgent)
	if len(asking) == 0 {
		return nil
	}
	roster, err := e.Choose(e.Agent)
	if err != nil {
		return err
	}
	for _, node := range asking {
		if role := types[node.Type].Role; roster.Name(role) == "" {
			return fmt.Errorf("no backend is chosen for the %s; pass --agent, or set agents.default in your configuration", role)
		}
	}
	run.Agent = roster.Flag()
	return nil
}

// takeSpec reads an existing spec. One from outside the repository is given a place in specs/.
func takeSpec(r *workflow.Run, checkout *repo.Checkout, file string) error {
	if !r.Graph.Has(graph.Spec) {
		return fmt.Errorf("the workflow %s has no analyst step, and so no place for --spec", r.Graph.Name)
	}
	raw, err := workflow.ReadInput(file)
	if err != nil {
		return err
	}
	at, inside := checkout.Rel(file)
	if !inside || !strings.EqualFold(path.Ext(at), ".md") || steps.ProtectedAs(at) != "" {
		at = path.Join(spec.Dir, spec.NameOf(filepath.ToSlash(file))+".md")
	}
	if r.GivenSpec, err = steps.ParseSpec(file, raw); err != nil {
		return err
	}
	r.GivenSpec.Path, r.GivenSpec.Name = at, spec.NameOf(at)
	r.Task = cmp.Or(r.Task, r.GivenSpec.Title, r.GivenSpec.Name)
	return nil
}

func (e *Engine) chooseBase(ctx context.Context, checkout *repo.Checkout, run *workflow.Run, options Options) (string, error) {
	git := checkout.Git
	from := cmp.Or(options.From, "HEAD")
	base, err := git.Resolve(ctx, from)
	if _, unknown := errors.AsType[*repo.UnknownRefError](err); unknown && from == "HEAD" {
		base, err = rootCommit(ctx, git, run)
	}
	if err != nil || options.From != "" {
		return base, err
	}
	uncommitted, err := git.Uncommitted(ctx)
	if err != nil {
		return "", err
	}
	for _, input := range append([]string{options.Spec, options.Workflow, strings.TrimPrefix(e.Agent, "cmd:")}, options.Inputs...) { // these are read from disk anyway
		if file, inside := checkout.Rel(input); inside && !options.IncludeUncommitted {
			uncommitted = slices.DeleteFunc(uncommitted, func(other string) bool { return other == file })
		}
	}
	if len(uncommitted) == 0 {
		return base, nil
	}
	if !options.IncludeUncommitted {
		return "", fmt.Errorf("a run starts from a commit, and there is uncommitted work: %s\n"+
			"Pass --from HEAD to leave it out, or --include-uncommitted to start from a copy of it", terminal.List(uncommitted))
	}
	tree, err := git.WithFiles(ctx, base, uncommitted)
	if err != nil {
		return "", err
	}
	return git.WriteCommit(ctx, repo.NewCommit{Tree: tree, Parent: base, Message: "Include uncommitted work\n", Author: run.Author, Time: run.Started})
}

// rootCommit gives a repository without commits something to start from.
func rootCommit(ctx context.Context, git *repo.Git, run *workflow.Run) (string, error) {
	tree, err := git.EmptyTree(ctx)
	if err != nil {
		return "", err
	}
	return git.WriteCommit(ctx, repo.NewCommit{Tree: tree, Message: "Start the repository\n", Author: run.Author, Time: run.Started})
}

// attachBaseTests spares a run's first step the tests that have just run on its base. results may be nil.
func attachBaseTests(ctx context.Context, r *workflow.Run, lease Lease, results *testrun.Result) error {
	if results == nil {
		return nil
	}
	content, err := json.Marshal(results)
	if err != nil {
		return err
	}
	r.Artifacts[steps.KnownBase(r.BaseTree)] = workflow.Digest(content)
	return lease.Attach(ctx, workflow.Digest(content), content)
}
