package team

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// Options describe a team.
type Options struct {
	// Run holds what all its runs share. Its budget is for all of them together.
	Run     executor.Options
	Tasks   []schedule.Task
	Workers []schedule.Worker
	// File is where the tasks are from. It need not be committed.
	File string
}

// Open returns the id of the team for these tasks, and runs nothing: [Resume] does. It is the
// repository's unfinished team with the same tasks, or one that did them from the same tree, or else new.
func Open(ctx context.Context, engine *executor.Engine, options Options) (id string, known bool, err error) {
	checkout, err := repo.Open(cmp.Or(options.Run.Dir, "."))
	if err != nil {
		return "", false, err
	}
	teams := storeOf(engine)
	lock, err := teams.hold(ctx, "opening", time.Minute) // or two commands at once would make two teams
	if err != nil {
		return "", false, err
	}
	defer lock.Close()
	encoded, _ := json.Marshal(options.Tasks) // tasks were validated
	digest := fmt.Sprintf("%x", sha256.Sum256(encoded))
	alike := teams.list(checkout.Root)
	alike = slices.DeleteFunc(alike, func(team *Team) bool { return team.Digest != digest || team.Cancelled })
	slices.SortFunc(alike, func(a, b *Team) int { return b.Started.Compare(a.Started) })
	for _, team := range alike {
		if !team.state().Finished() && (options.Run.From == "" || startsAt(ctx, checkout, options.Run.From, team)) {
			return team.ID, true, nil
		}
	}
	team, err := newTeam(ctx, engine, checkout, options)
	if err != nil {
		return "", false, err
	}
	if index := slices.IndexFunc(alike, func(done *Team) bool { return done.BaseTree == team.BaseTree }); index >= 0 {
		return alike[index].ID, true, nil
	}
	team.Digest = digest
	return team.ID, false, teams.save(team)
}

func startsAt(ctx context.Context, checkout *repo.Checkout, ref string, team *Team) bool {
	if checkout.Git == nil {
		return false
	}
	commit, err := checkout.Git.Resolve(ctx, ref)
	return err == nil && commit == team.Base
}

func newTeam(ctx context.Context, engine *executor.Engine, checkout *repo.Checkout, options Options) (*Team, error) {
	shared := options.Run
	shared.Task, shared.Inputs = "the tasks of "+options.File, []string{options.File}
	model, err := engine.Prepare(ctx, shared)
	if err != nil {
		return nil, err
	}
	if err := checkout.Git.CanMergeTrees(ctx, model.Base); err != nil {
		return nil, err
	}
	if info, err := os.Stat(shared.Workflow); err == nil && info.Mode().IsRegular() && filepath.Ext(shared.Workflow) != "" {
		shared.Workflow, _ = filepath.Abs(shared.Workflow) // the working directory was just used
	}
	team := &Team{
		Format: Format, ID: idPrefix + workflow.NewID(), Repository: checkout.Root,
		Base: model.Base, BaseTree: model.BaseTree, Tip: model.Base, Author: model.Author, Started: model.Started,
		Settings: Settings{
			Workers: options.Workers, Agent: model.Agent, Sandbox: engine.Sandbox, Workflow: shared.Workflow,
			Require: shared.Require, Unattended: shared.Unattended, Budget: shared.Budget.Split(len(options.Tasks)),
		},
	}
	plan, err := schedule.New(options.Tasks, options.Workers, Learn(ctx, engine, checkout.Root))
	if err != nil {
		return nil, err
	}
	byID := map[string]schedule.Task{}
	for _, task := range options.Tasks {
		byID[task.ID] = task
	}
	for _, assignment := range plan.Assignments {
		team.Tasks = append(team.Tasks, &Task{Task: byID[assignment.Task], State: Pending})
	}
	return team, nil
}
