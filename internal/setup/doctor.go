package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Health says how a check came out.
type Health string

// The outcomes. What is Absent is optional, and only some commands need it.
const (
	Healthy Health = "ok"
	Absent  Health = "warning"
	Broken  Health = "failed"
)

// Diagnosis is the outcome of one check.
type Diagnosis struct {
	Name   string `json:"name"`
	Health Health `json:"status"`
	Detail string `json:"detail"`
}

// Doctor checks the project around dir. It runs nothing of the project's, and asks no model.
func Doctor(ctx context.Context, dir string, choose func(flag string) (*agent.Roster, error)) ([]Diagnosis, error) {
	checkout, err := repo.Open(dir)
	if err != nil {
		return nil, err
	}
	return slices.Concat(
		[]Diagnosis{checkGit(ctx, checkout), checkPolicy(checkout)}, checkToolchains(checkout), checkSandbox(ctx),
		[]Diagnosis{checkBackends(choose)}, checkHooks(ctx, checkout),
	), ctx.Err()
}

func checkGit(ctx context.Context, checkout *repo.Checkout) Diagnosis {
	if _, err := sandbox.LookPath("git"); err != nil {
		return Diagnosis{"git", Broken, "git is not on PATH"}
	}
	if checkout.Git == nil {
		return Diagnosis{"git", Absent, checkout.Root + " is not in a repository: --base, runs and the check at Stop need one"}
	}
	version, err := checkout.Git.Run(ctx, "version")
	if err != nil {
		return Diagnosis{"git", Broken, err.Error()}
	}
	return Diagnosis{"git", Healthy, version}
}

func checkPolicy(checkout *repo.Checkout) Diagnosis {
	rules, err := policy.Load(checkout)
	switch {
	case err != nil:
		return Diagnosis{"policy", Broken, err.Error()}
	case len(rules.Files) == 0:
		return Diagnosis{"policy", Healthy, "the defaults, with " + terminal.Count(len(rules.Constitution.Principles), "principle")}
	}
	return Diagnosis{"policy", Healthy, ".lingflow, with " + terminal.Count(len(rules.Constitution.Principles), "principle")}
}

func packagesOf(checkout *repo.Checkout) ([]testrun.Package, error) {
	rules, err := policy.Load(checkout)
	if err != nil {
		return nil, err
	}
	config, err := testrun.LoadConfig(rules)
	if err != nil {
		return nil, err
	}
	return testrun.Workspace{Dir: checkout.Root, Config: config}.Packages()
}

func checkToolchains(checkout *repo.Checkout) []Diagnosis {
	packages, err := packagesOf(checkout)
	if err != nil {
		return []Diagnosis{{"tests", Broken, err.Error()}}
	}
	if len(packages) == 0 {
		return []Diagnosis{{"tests", Absent, "no tests were found, so --tests has nothing to run"}}
	}
	var diagnoses []Diagnosis
	for _, pkg := range packages {
		diagnoses = append(diagnoses, checkToolchain(checkout, pkg))
	}
	return diagnoses
}

func checkToolchain(checkout *repo.Checkout, pkg testrun.Package) Diagnosis {
	var programs []string // any one will do
	switch pkg.Runner {
	case testrun.Pytest, testrun.Django:
		programs = []string{checkout.Root + "/" + pkg.Dir + "/.venv/bin/python", checkout.Root + "/.venv/bin/python", "python3", "python"}
	case testrun.GoTest:
		programs = []string{"go"}
	case testrun.Jest, testrun.Vitest, testrun.Mocha, testrun.NodeTest:
		programs = []string{"node"}
	case testrun.Maven, testrun.Gradle:
		programs = []string{"java"}
	default:
		return Diagnosis{"tests", Healthy, pkg.Name() + " is as the policy configures it"}
	}
	for _, program := range programs {
		if path, err := sandbox.LookPath(program); err == nil {
			return Diagnosis{"tests", Healthy, pkg.Name() + " has " + path}
		}
	}
	return Diagnosis{"tests", Absent, fmt.Sprintf("%s needs %s, which is not on PATH", pkg.Name(), programs[len(programs)-1])}
}

func checkSandbox(ctx context.Context) []Diagnosis {
	probe := sandbox.Probe(ctx, sandbox.Options{})
	switch {
	case probe.Disabled:
		return []Diagnosis{{"sandbox", Absent, "your configuration turns it off"}}
	case !probe.Usable:
		return []Diagnosis{{"sandbox", Absent, "--tests and runs will refuse to start: " + probe.Problem}}
	}
	var held []string
	var gaps []Diagnosis
	for _, protection := range probe.Protections {
		if protection.Holds {
			held = append(held, protection.Name)
		} else {
			gaps = append(gaps, Diagnosis{"sandbox", Absent, protection.Name + ": " + protection.Detail})
		}
	}
	return append([]Diagnosis{{"sandbox", Healthy, "protects " + strings.Join(held, ", ")}}, gaps...)
}

func checkBackends(choose func(flag string) (*agent.Roster, error)) Diagnosis {
	roster, err := choose("")
	switch {
	case errors.Is(err, agent.ErrNoneChosen):
		installed := ""
		if hosts := agent.Installed(); len(hosts) > 0 {
			installed = "; installed here: " + strings.Join(hosts, ", ")
		}
		return Diagnosis{"backend", Absent, "none is configured, so a run needs --agent" + installed}
	case err != nil:
		return Diagnosis{"backend", Broken, err.Error()}
	}
	var names []string
	for _, role := range []string{"analyst", "tester", "coder", "reviewer"} {
		if roster.Name(role) == "" {
			return Diagnosis{"backend", Absent, "the " + role + " has none, so a run needs --agent"}
		}
		names = append(names, role+": "+roster.Name(role))
	}
	return Diagnosis{"backend", Healthy, strings.Join(names, ", ") + " (no request was sent)"}
}
