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

// site is where a run is on this machine: its repository, its branch and its workspaces.
type site struct {
	checkout string
	git      *repo.Git
	branch   repo.Branch
	policy   *policy.Policy
	// workspaces is the folder of the run's workspaces.
	workspaces string

	mu   sync.Mutex
	open map[int]*repo.Workspace
}

func (e *Engine) locate(ctx context.Context, run *workflow.Run) (*site, error) {
	if err := e.fetchMissing(ctx, run); err != nil {
		return nil, err
	}
	git, err := OpenRepository(ctx, run.Repository)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", run.ID, err)
	}
	p := &site{checkout: git.WorkTree, git: git, workspaces: e.workspacesOf(run.ID), open: map[int]*repo.Workspace{}}
	p.branch = repo.Branch{Git: p.git, Name: run.Branch()}
	p.policy, err = policy.New(run.Policy)
	return p, err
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

func (p *site) workspaceDir(slot int) string {
	if slot == 0 {
		return filepath.Join(p.workspaces, firstWorkspace)
	}
	return filepath.Join(p.workspaces, fmt.Sprintf("%s-%d", firstWorkspace, slot+1))
}

// workspace returns the workspace of a slot, holding a tree and nothing else.
func (p *site) workspace(ctx context.Context, slot int, tree string) (*repo.Workspace, error) {
	workspace, err := p.openWorkspace(slot)
	if err != nil {
		return nil, err
	}
	return workspace, workspace.Reset(ctx, tree)
}

func (p *site) openWorkspace(slot int) (*repo.Workspace, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open[slot] == nil {
		workspace, err := p.git.Workspace(p.workspaceDir(slot), p.workspaceDir(slot)+".index")
		if err != nil {
			return nil, err
		}
		p.open[slot] = workspace
	}
	return p.open[slot], nil
}

// lend gives a person the first workspace, with a tree, as a worktree on the run's branch.
func (p *site) lend(ctx context.Context, tree string) error {
	workspace, err := p.workspace(ctx, 0, tree)
	if err != nil {
		return err
	}
	return p.branch.Lend(workspace)
}

// environment returns what a run's steps need, but for a place to store artifacts. It adds the engine's flags to the run.
func (e *Engine) environment(p *site, run *workflow.Run) (_ *steps.Environment, err error) {
	env := &steps.Environment{Types: steps.Known(), Policy: p.policy, Git: p.git, Checkout: p.checkout, Workspace: p.workspace, Runs: e, Activity: e.Activity}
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
	env.Settings, err = workflow.LoadSettings(p.policy)
	return env, err
}
