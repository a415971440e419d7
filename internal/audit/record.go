package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
	"github.com/lingflow/lingflow/internal/version"
)

// record keeps what is slow or paid for. The durable engine carries one audit over a crash.
// A new budget takes other steps and so is a new audit, which is handed the last one's answers.
type record struct {
	flow *durable.Flow
	// earlier are the answers of an audit that ran out of budget, by question; answers are this one's.
	earlier, answers map[string]json.RawMessage
}

// answersFile has its format's version in its name, so that no other format is ever read.
const answersFile = "answers-1.json"

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return hex.EncodeToString(sum[:16])
}

// stateDir returns the folder of a project's audits, which no sandbox shows.
func stateDir(root string) (string, error) {
	state, err := userconfig.StateDir()
	return filepath.Join(state, "audits", digest(root)), err
}

// durably runs work so that a second run, after a crash, repeats none of its finished steps.
func (a *auditor) durably(ctx context.Context, work func(context.Context) error) error {
	dir, err := stateDir(a.subject.Checkout.Root)
	if err != nil {
		return err
	}
	lock, err := persist.Lock(ctx, filepath.Join(dir, "lock"), 0)
	if errors.Is(err, persist.ErrLocked) {
		return errors.New("another audit of this project is running; wait for it to end")
	} else if err != nil {
		return err
	}
	defer lock.Close()
	a.record = &record{answers: map[string]json.RawMessage{}}
	if stored, err := os.ReadFile(filepath.Join(dir, answersFile)); err == nil {
		_ = json.Unmarshal(stored, &a.record.earlier) // without them, the questions are asked again
	}
	id := digest(version.String(), a.Content, a.Policy, a.subject.Paths, a.BackendName, a.Budget, a.Prove, len(a.record.earlier))
	if err := dropCheckpoints(dir, id); err != nil {
		return err
	}
	// It ends in an error so that the engine stores no result: ours is built by going through the steps.
	finished := errors.New("finished")
	_, err = durable.SQLite(filepath.Join(dir, id+".db")).Run(ctx, id, json.RawMessage("{}"), func(flow *durable.Flow, _ json.RawMessage) (json.RawMessage, error) {
		a.record.flow = flow
		if err := work(ctx); err != nil {
			return nil, err
		}
		return nil, finished
	})
	if !errors.Is(err, finished) {
		return err
	}
	return errors.Join(a.handOn(filepath.Join(dir, answersFile)), dropCheckpoints(dir, ""))
}

// dropCheckpoints removes the databases of all audits but one.
func dropCheckpoints(dir, except string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if id, _, isDatabase := strings.Cut(entry.Name(), ".db"); isDatabase && id != except {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// handOn keeps the answers for as long as the audit is incomplete.
func (a *auditor) handOn(file string) error {
	if a.Backend == nil {
		return nil
	}
	if !a.OutOfBudget {
		return os.RemoveAll(file)
	}
	return persist.Write(file, a.record.answers)
}

// checkpoint runs one step, or returns what it gave before a crash.
func checkpoint[T any](a *auditor, name string, run func() (T, error)) (result T, err error) {
	results, err := durable.Do(a.record.flow, durable.Step[T]{Name: name, Run: run})
	if err != nil {
		return result, err
	}
	return results[0], nil
}

// answer is what came of a question. It has no JSON if the role failed, or the budget did not allow it.
type answer struct {
	JSON        json.RawMessage `json:",omitempty"`
	Usage       agent.Usage
	Asked       bool
	OutOfBudget bool
	Failure     string
}

// into reads an answer, and reports whether there is one.
func (r answer) into(value any) bool { return len(r.JSON) > 0 && json.Unmarshal(r.JSON, value) == nil }

// ask puts questions at the same time, each with an equal part of a budget.
func (a *auditor) ask(ctx context.Context, budget agent.Budget, questions ...agent.Request) ([]answer, error) {
	steps := make([]durable.Step[answer], len(questions))
	for index, question := range questions {
		question.Budget = share(budget, 100/len(questions))
		key := digest(a.BackendName, question.Role, question.Attempt, question.System, question.Prompt)
		steps[index] = durable.Step[answer]{Name: key, Run: func() (answer, error) {
			if known := a.record.earlier[key]; known != nil {
				return answer{JSON: known}, nil
			}
			return a.askNow(ctx, question)
		}}
	}
	answers, err := durable.Do(a.record.flow, steps...)
	for index, got := range answers {
		if a.Usage = a.Usage.Add(got.Usage); got.Asked {
			a.ModelCalls++
		}
		if len(got.JSON) > 0 {
			a.record.answers[steps[index].Name] = got.JSON
		} else if got.Failure != "" {
			a.Failures = append(a.Failures, "the "+questions[index].Role+": "+got.Failure)
		}
	}
	return answers, err
}

func (a *auditor) askNow(ctx context.Context, question agent.Request) (answer, error) {
	if !affords(question.Budget, estimate(question)) {
		return answer{OutOfBudget: true}, nil
	}
	said, err := agent.Ask(ctx, a.Backend, question)
	got := answer{Usage: said.Usage, Asked: true, OutOfBudget: errors.Is(err, agent.ErrBudget)}
	switch {
	case err == nil:
		got.JSON = said.JSON
	case agent.UsesAttempt(err):
		got.Failure = plain(err.Error())
	case !got.OutOfBudget:
		return got, fmt.Errorf("%w\nWhat was done is kept: run the same command to go on", err)
	}
	return got, nil
}
