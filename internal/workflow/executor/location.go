package executor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// location is where a run is on this machine: its repository, its branch and its workspaces.
type location struct {
	checkout string
	git      *repo.Git
	branch   repo.Branch
	policy   *policy.Policy
	// workspaces is the folder of the run's workspaces.
	workspaces string

	mu   sync.Mutex
	open map[int]*repo.Workspace
}

func (e *Engine) locate(ctx context.Context, run *workflow.Run) (*location, error) {
	if err := e.fetchMissing(ctx, run); err != nil {
		return nil, err
	}
	git, err := OpenRepository(ctx, run.Repository)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", run.ID, err)
	}
	loc := &location{checkout: git.WorkTree, git: git, workspaces: e.workspacesOf(run.ID), open: map[int]*repo.Workspace{}}
	loc.branch = repo.Branch{Git: loc.git, Name: run.Branch()}
	loc.policy, err = policy.New(run.Policy)
	return loc, err
}

// OpenRepository returns the git directory that all worktrees of a run's or a team's checkout share.
func OpenRepository(ctx context.Context, dir string) (*repo.Git, error) {
	checkout, err := repo.Open(dir)
	if err != nil || checkout.Git == nil {
		return nil, fmt.Errorf("it belongs to the repository at %s, which is no longer there", dir)
	}
	common, err := checkout.Git.CommonDir(ctx)
	return repo.NewGit(common, checkout.Root), err
}

func (e *Engine) workspacesOf(id string) string { return filepath.Join(e.Dir, "workspaces", id) }

// firstWorkspace serves all steps but those that run beside another, and is lent to a person at a stop.
const firstWorkspace = "work"

func (loc *location) workspaceDir(slot int) string {
	if slot == 0 {
		return filepath.Join(loc.workspaces, firstWorkspace)
	}
	return filepath.Join(loc.workspaces, fmt.Sprintf("%s-%d", firstWorkspace, slot+1))
}

// workspace returns the workspace of a slot, holding a tree and nothing else.
func (loc *location) workspace(ctx context.Context, slot int, tree string) (*repo.Workspace, error) {
	workspace, err := loc.openWorkspace(slot)
	if err != nil {
		return nil, err
	}
	return workspace, workspace.Reset(ctx, tree)
}

func (loc *location) openWorkspace(slot int) (*repo.Workspace, error) {
	loc.mu.Lock()
	defer loc.mu.Unlock()
	if loc.open[slot] == nil {
		workspace, err := loc.git.Workspace(loc.workspaceDir(slot), loc.workspaceDir(slot)+".index")
		if err != nil {
			return nil, err
		}
		loc.open[slot] = workspace
	}
	return loc.open[slot], nil
}

// lend gives a person the first workspace, with a tree, as a worktree on the run's branch.
func (loc *location) lend(ctx context.Context, tree string) error {
	workspace, err := loc.workspace(ctx, 0, tree)
	if err != nil {
		return err
	}
	return loc.branch.Lend(workspace)
}

// environment returns what a run's steps need, but for a place to store artifacts. It adds the engine's flags to the run.
func (e *Engine) environment(loc *location, run *workflow.Run) (_ *steps.Environment, err error) {
	env := &steps.Environment{Types: steps.Known(), Policy: loc.policy, Git: loc.git, Checkout: loc.checkout, Workspace: loc.workspace, Runs: e, Activity: e.Activity}
	for _, node := range run.Graph.Nodes {
		if _, known := env.Types[node.Type]; !known {
			return nil, fmt.Errorf("run %s has a step of the type %q, which this program lacks; resume it with the one that started it", run.ID, node.Type)
		}
	}
	run.Sandbox = run.Sandbox.With(e.Sandbox)
	flag := cmp.Or(e.Agent, run.Agent)
	env.Roster = sync.OnceValues(func() (*agent.Roster, error) { return e.Choose(flag) })
	if e.Agent != "" {
		roster, err := env.Roster()
		if err != nil {
			return nil, err
		}
		run.Agent = roster.Flag()
	}
	env.Settings, err = workflow.LoadSettings(loc.policy)
	return env, err
}
