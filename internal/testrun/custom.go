package testrun

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
)

// runCommand runs the project's own command, and reads the reports that it names.
func (j *job) runCommand(ctx context.Context) error {
	isReport := func(file string) bool { return j.config.JUnit.Match(file) || j.config.Coverage.Match(file) }
	if err := j.removeStale(isReport); err != nil {
		return err
	}
	end, err := j.start(ctx, process{args: shell(j.config.Command)})
	if err != nil {
		return err
	}
	complete := j.readJUnit(j.find(j.config.JUnit.Match))
	if !complete && end.status == notFound {
		return j.missingProgram(end)
	}
	if !complete {
		end.output += fmt.Sprintf("\nit wrote no report that matches %s", j.config.JUnit)
	}
	j.checkExit(end, complete)
	if reports := j.find(j.config.Coverage.Match); len(reports) == 0 {
		j.unmeasured("the command wrote no report that coverage in " + ConfigFile + " names")
	} else if j.coverage {
		j.readCoverage(j.session.Dir, reports...)
	}
	return nil
}

// find returns the files now in the package that match by their paths within it.
func (j *job) find(matches func(file string) bool) []string {
	files, _ := listFiles(j.session.tree) // what cannot be listed is a report that is missing
	return lists.Filter(files, func(file string) bool { return layout.Within(j.Dir, file) && matches(j.local(file)) })
}

// removeStale removes the reports of earlier runs, and any that were committed.
func (j *job) removeStale(isReport func(file string) bool) error {
	var err error
	for _, file := range j.find(isReport) {
		err = errors.Join(err, os.Remove(filepath.Join(j.session.Dir, file)))
	}
	return err
}
