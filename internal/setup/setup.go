// Package setup puts lingflow into a project's coding agents and git hooks, takes
// it out again, and checks that it works.
//
// [Init] and [Uninstall] make a [Plan] from parts, one for each file. agents.go, hooks.go and
// servers.go give an agent's parts, and git.go those of git. json.go, yaml.go and block.go
// edit text in place, files.go and receipts.go write it, and [Doctor] tries the result.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/testrun"
)

// The hosts.
const (
	Claude = "claude"
	Codex  = "codex"
	Git    = "git"
)

// Hosts returns all that lingflow can be put into.
func Hosts() []string { return []string{Claude, Codex, Git} }

// Plan is what would be written. Nothing is until [Plan.Apply].
type Plan struct {
	Root     string            `json:"root"`
	Hosts    []string          `json:"hosts"`
	Packages []testrun.Package `json:"packages,omitempty"`
	Changes  []Change          `json:"changes"`
	// Notes are what the user must still do or know.
	Notes []string `json:"notes"`

	receipts receipts
}

// Change is one file's edit.
type Change struct {
	// Path is relative to the root, unless it lies outside.
	Path   string `json:"path"`
	Action string `json:"action"` // create, edit or delete
	// Commit says that the file belongs in version control.
	Commit bool `json:"commit"`
	// Before and After may hold the user's secrets.
	Before string `json:"-"`
	After  string `json:"-"`

	file string
	mode fs.FileMode
}

// The actions of a change.
const (
	actionCreate = "create"
	actionEdit   = "edit"
	actionDelete = "delete"
)

// part is lingflow's share of one file. A missing file has the text "", and one
// that comes to have it is deleted.
type part struct {
	file        string
	add, remove func(text string) (string, error)
	// local files are never committed, and may lie outside the project.
	local      bool
	executable bool
}

// Init plans to add lingflow to some hosts or, given none, to the agents that are in use.
func Init(ctx context.Context, dir string, hosts []string) (*Plan, error) {
	plan, checkout, err := newPlan(dir, hosts)
	if err != nil {
		return nil, err
	}
	if len(hosts) == 0 {
		plan.Hosts = agentsInUse(checkout)
	}
	plan.Packages, _ = packagesOf(checkout) // only shown; doctor reports a fault
	program, err := plan.findProgram()
	if err != nil {
		return nil, err
	}
	for _, host := range plan.Hosts {
		parts, err := plan.partsToAdd(ctx, checkout, host, program)
		if err != nil {
			return nil, err
		}
		for _, p := range parts {
			if err := plan.add(ctx, checkout, p); err != nil {
				return nil, err
			}
		}
	}
	return plan, nil
}

// Uninstall plans to take lingflow out of some hosts or, given none, out of all.
func Uninstall(ctx context.Context, dir string, hosts []string) (*Plan, error) {
	if len(hosts) == 0 {
		hosts = Hosts()
	}
	plan, checkout, err := newPlan(dir, hosts)
	if err != nil {
		return nil, err
	}
	for _, host := range plan.Hosts {
		parts := agentParts(checkout.Root, host, onPath)
		if host == Git && checkout.Git != nil {
			if parts, err = gitParts(ctx, checkout, onPath); err != nil {
				return nil, err
			}
		}
		for _, p := range parts {
			if err := plan.remove(ctx, checkout, p); err != nil {
				return nil, err
			}
		}
	}
	return plan, nil
}

func newPlan(dir string, hosts []string) (*Plan, *repo.Checkout, error) {
	for _, host := range hosts {
		if !slices.Contains(Hosts(), host) {
			return nil, nil, fmt.Errorf("there is no host %q; choose from %s", host, strings.Join(Hosts(), ", "))
		}
	}
	checkout, err := repo.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	plan := &Plan{Root: checkout.Root, Hosts: lists.Union(hosts), Changes: []Change{}, Notes: []string{}}
	plan.receipts, err = loadReceipts(checkout.Root)
	return plan, checkout, err
}

// agentsInUse returns the agents that are installed or have files in the project, or else Claude Code.
func agentsInUse(checkout *repo.Checkout) []string {
	has := func(name string) bool { _, err := checkout.Stat(name); return err == nil }
	hosts := agent.Installed()
	if has(".claude") || has("CLAUDE.md") {
		hosts = append(hosts, Claude)
	}
	if has(".codex") {
		hosts = append(hosts, Codex)
	}
	if len(hosts) == 0 {
		return []string{Claude}
	}
	return lists.Union(hosts)
}

// onPath is how settings name the program, so that they suit the whole team.
const onPath = "lingflow"

func (p *Plan) findProgram() (string, error) {
	if _, err := sandbox.LookPath(onPath); err == nil {
		return onPath, nil
	}
	program, err := os.Executable()
	if err != nil || filepath.Base(program) != onPath {
		return "", errors.New("hooks could not start lingflow: put it on PATH under that name")
	}
	p.Notes = append(p.Notes, "lingflow is not on PATH, so these files name "+program+". Before you commit them, put it on PATH and run init again.")
	return program, nil
}

func (p *Plan) partsToAdd(ctx context.Context, checkout *repo.Checkout, host, program string) ([]part, error) {
	switch host {
	case Claude:
		p.Notes = append(p.Notes, "Start Claude Code anew in this folder, trust the folder, and allow its lingflow MCP server.")
	case Codex:
		p.Notes = append(p.Notes, "Codex silently skips hooks that you have not trusted: trust this project, then run /hooks in Codex.")
	case Git:
		return p.gitPart(ctx, checkout, program)
	}
	return agentParts(checkout.Root, host, program), nil
}

func (p *Plan) add(ctx context.Context, checkout *repo.Checkout, part part) error {
	change, err := newChange(checkout, part)
	if err != nil {
		return err
	}
	if change.After, err = editText(change.Before, part.add); err != nil {
		return fmt.Errorf("%s: %w\nNothing was changed", change.Path, err)
	}
	if change.After != change.Before {
		p.receipts.note(change)
		p.record(ctx, checkout, change)
	}
	return nil
}

func (p *Plan) remove(ctx context.Context, checkout *repo.Checkout, part part) error {
	if raw, _ := repo.ReadFile(part.file); !strings.Contains(string(raw), onPath) { // whatever else is wrong with it is not ours
		return nil
	}
	change, err := newChange(checkout, part)
	if err != nil {
		return err
	}
	old, untouched := p.receipts.take(change)
	if change.After = old.Before; !untouched {
		if change.After, err = editText(change.Before, part.remove); err != nil {
			return fmt.Errorf("%s: %w\nNothing was changed", change.Path, err)
		}
	}
	if change.After == "" && (!untouched || old.Created) {
		change.Action = actionDelete
	}
	if change.After != change.Before {
		p.record(ctx, checkout, change)
	}
	return nil
}

func (p *Plan) record(ctx context.Context, checkout *repo.Checkout, change Change) {
	change.Commit = change.Commit && !checkout.Ignores(ctx, change.Path)
	p.Changes = append(p.Changes, change)
}
