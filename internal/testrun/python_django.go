package testrun

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// usesDjangosRunner reports whether a manage.py is Django's, in a project that does not test with pytest.
func usesDjangosRunner(tree fs.FS, files []string, manage string) bool {
	dir := path.Dir(manage)
	return strings.Contains(readText(tree, manage), "execute_from_command_line") && !slices.ContainsFunc(files, func(file string) bool {
		near := layout.Within(dir, file) || layout.Within(path.Dir(file), dir) || layout.Within(path.Dir(path.Dir(file)), dir) // as is requirements/dev.txt
		telling := layout.IsManifest(file) || layout.IsRunnerConfig(file) || (layout.IsTest(file) && path.Ext(file) == ".py")
		return near && telling && strings.Contains(path.Base(file)+readText(tree, file), "pytest")
	})
}

var absentModule = pattern(`No module named '([\w.]+)'`)

func (j *job) runDjango(ctx context.Context) error {
	request, err := j.writeRequest(pythonRequest{Reports: j.reports, Only: j.only, Coverage: j.coverage, Bail: j.bail})
	if err != nil {
		return err
	}
	command := cmp.Or(j.config.Command, strs.ShellWord(cmp.Or(j.python(), "python3"))+" manage.py test")
	end, err := j.start(ctx, process{args: shell(command, "--testrunner=lingflow_django.Runner"), env: []string{request, "LINGFLOW_DJANGO=1"}})
	if err != nil {
		return err
	}
	events := j.events()
	if len(events) == 0 && end.status == notFound {
		return j.missingProgram(end)
	} else if len(events) == 0 && end.status != 0 && !end.timedOut { // the settings, an app or the database
		failure := event{Event: "load-error", Test: Test{Message: end.tail()}, Undefined: strings.Contains(end.tail(), "cannot import name")}
		if match := absentModule().FindStringSubmatch(end.output); match != nil {
			failure.Module = match[1]
		}
		events = []event{failure, {Event: "done"}}
	}
	return j.finishPython(events, end)
}
