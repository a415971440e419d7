package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/hook/tasklist"
)

// taskCompleted keeps a task open while the gate fails. A review holds it until
// the work is mended or a person accepts it.
func taskCompleted(ctx context.Context, e *event) (answer, error) {
	s, err := e.openSession()
	if err != nil {
		return answer{}, err
	}
	verdict, err := judgeConversation(ctx, e, s)
	if errors.Is(err, errNoRepository) { // Stop says so
		return answer{}, nil
	}
	if err != nil || verdict.Decision == gate.Approve {
		return answer{}, err
	}
	next := "Fix this, then complete the task."
	if verdict.Decision == gate.Review {
		next = "Fix what is a mistake. For the rest, leave the task open and ask the user to run: lingflow approve " + verdict.ReviewID
	}
	return answer{veto: fmt.Sprintf("lingflow: task %s is not complete while the gate says %s.\n\n%s\n%s",
		e.text("task_id"), verdict.Decision, explain(verdict), next)}, nil
}

// teammateIdle offers each ready task to a teammate once, so that one who declines may rest.
func teammateIdle(e *event) (answer, error) {
	s, err := e.openSession()
	name := cmp.Or(os.Getenv(tasklist.Variable), e.text("team_name"))
	if err != nil || name == "" {
		return answer{}, err
	}
	tasks, err := tasklist.Read(name)
	if err != nil {
		return answer{}, err
	}
	teammate := e.text("teammate_name")
	for _, task := range tasklist.Ready(tasks, teammate) {
		if s.first("offer " + task.ID + " " + teammate) {
			return answer{veto: clip(fmt.Sprintf("lingflow: task %s is ready for you. Unless someone has taken it meanwhile, claim it with TaskUpdate "+
				"(owner %q, status in_progress) and do it.\n\n%s\n%s", task.ID, teammate, task.Subject, task.Description), largestText)}, nil
		}
	}
	return answer{}, nil
}
