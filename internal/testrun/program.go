package testrun

import (
	"context"
	"errors"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// Prepare returns a command, without arguments, that runs code of a language in a
// folder of the workspace as its tests would run: with its virtual environment,
// node_modules or build cache, and the variables of testing.yaml. It runs none of
// the project's setup commands.
func (s *Session) Prepare(ctx context.Context, dir string, language ir.Language) (sandbox.Command, error) {
	u := &unit{Package: Package{Dir: dir}, session: s}
	for _, known := range s.units {
		if known.Dir == dir && (known.Runner.Language() == language || known.Runner.Language() == "") {
			u.config = known.config
		}
	}
	var err error
	if language == ir.Go {
		err = u.borrowGoCache(ctx)
	}
	command := u.command(process{})
	if language == ir.Python {
		if command.Env = append(command.Env, "LINGFLOW_PYTHON="+u.python()); u.python() == "" {
			err = errors.Join(err, &EnvironmentError{dir, "Python is not installed", "install it"})
		}
	}
	return command, err
}
