package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
)

// Ask puts a request to the step's role, or to request.Role, and counts the cost.
func (s *Step) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	roster, err := s.env.Roster()
	if err != nil {
		return agent.Answer{}, err
	}
	if err := checkPrices(s.Run, roster); err != nil {
		return agent.Answer{}, err
	}
	if request.Role == "" {
		request.Role = s.stepType().Role
	}
	request.Step, request.Attempt, request.Sandbox = s.Node.Name, s.Attempt, s.Run.Sandbox
	request.Checkout, request.CheckoutGitDir = s.env.Checkout, s.Git.Dir
	request.Progress = func(event agent.Event) { s.Say(event.Text) }
	s.mu.Lock()
	if request.Budget == (agent.Budget{}) { // or else it is a share of the step's
		request.Budget = s.budget
		for _, used := range s.usage {
			request.Budget = request.Budget.Less(used.Usage)
		}
	}
	s.mu.Unlock()
	answer, err := agent.Ask(ctx, roster, request)
	answer.Text = redact.Text(answer.Text)
	for _, note := range answer.Notes {
		s.warn(note)
	}
	if err == nil && s.Run.Budget != (workflow.Budget{}) && answer.Usage == (agent.Usage{}) {
		s.warn("the agent does not report what it spends, so its price is unknown and no budget can stop it")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage = append(s.usage, workflow.Usage{Role: request.Role, Backend: roster.Name(request.Role), Model: answer.Model, Usage: answer.Usage})
	return answer, err
}

// askIn is Ask in a workspace that holds the run's tree, and in which git works meanwhile.
func (s *Step) askIn(ctx context.Context, workspace *repo.Workspace, request agent.Request) (answer agent.Answer, err error) {
	request.Workspace = workspace.Root
	if request.GitDir, err = workspace.Decoy(s.Run.Branch(), s.Run.Head()); err == nil {
		answer, err = s.Ask(ctx, request)
	}
	return answer, errors.Join(err, workspace.DropDecoy())
}

// Consult asks the step's role about a clean checkout that it cannot write, and reads its answer into out.
func (s *Step) Consult(ctx context.Context, request agent.Request, out any) error {
	workspace, err := s.Workspace(ctx, s.Run.Tree)
	if err != nil {
		return err
	}
	request.Validate = func(answer json.RawMessage) error { return json.Unmarshal(answer, out) }
	_, err = s.askIn(ctx, workspace, request)
	return err
}

var errUnpriced = errors.New("a budget in dollars cannot stop this run")

// checkPrices keeps a run whose only limit is in dollars from spending what it cannot count.
func checkPrices(r *workflow.Run, roster *agent.Roster) error {
	if r.UnpricedAllowed {
		return nil
	}
	if err := roster.Holds(agent.Budget(r.Budget)); err != nil {
		return fmt.Errorf("%w: %w", errUnpriced, err)
	}
	return nil
}
