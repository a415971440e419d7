package lingflow

import (
	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

type (
	// Verdict is the gate's whole answer, as `check --format json` prints it.
	Verdict = gate.Verdict
	// Finding is one thing that a check has to say about one place.
	Finding = finding.Finding
	// Place is a range in a file.
	Place = finding.Place
	// File is one file of a project. Its Text().Source is the content.
	File = project.Source

	// Status is where a run stands, as `run --format json` prints it.
	Status = workflow.Status
	// View is a run's status with its graph, spec, verdict, criteria, review and journal.
	View = workflow.View
	// Answer is a person's answer at a stop.
	Answer = workflow.Answer
	// Budget is what a run may spend. Zero is no limit.
	Budget = workflow.Budget

	// AgentRequest is one job or question for a role.
	AgentRequest = agent.Request
	// AgentAnswer is what a role said, and what that cost.
	AgentAnswer = agent.Answer
	// Usage is what an agent spent.
	Usage = agent.Usage

	// StepType is a kind of step.
	StepType = steps.Type
	// Step is one attempt at a step, with its workspace, agent and gate.
	Step = steps.Step
	// StepResult is what a step did and found.
	StepResult = steps.Result
	// Problem is one reason why work cannot go on. It returns to its owner.
	Problem = workflow.Problem
)

// The decisions of a [Verdict].
const (
	VerdictApprove = gate.Approve
	VerdictReview  = gate.Review
	VerdictReject  = gate.Reject
)

// The severities of a [Finding].
const (
	Low      = finding.Low
	Medium   = finding.Medium
	High     = finding.High
	Critical = finding.Critical
)

// The states of a run.
const (
	Running   = workflow.Running
	Waiting   = workflow.Waiting
	Approved  = workflow.Approved
	Rejected  = workflow.Rejected
	Failed    = workflow.Failed
	Cancelled = workflow.Cancelled
)

// The actions of an [Answer].
const (
	Approve = workflow.Approve
	Reject  = workflow.Reject
	Revise  = workflow.Revise
	Cancel  = workflow.Cancel
)

// The owners of a [Problem].
const (
	OwnerSpec   = workflow.OwnerSpec
	OwnerTests  = workflow.OwnerTests
	OwnerCode   = workflow.OwnerCode
	OwnerPerson = workflow.OwnerPerson
)
