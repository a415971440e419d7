package sandbox

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

// stage is an agent's surroundings, all in a folder of the test's under /tmp.
type stage struct {
	root    string
	command Command
}

func newStage(t *testing.T) stage {
	root, err := os.MkdirTemp("/tmp", "stage")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	newHome(t, nil)
	t.Setenv("HOME", root+"/home")
	const workspace = "home/.local/state/lingflow/run/work"
	testenv.Write(t, root, map[string]string{
		"app/a": "old", "app/.git/config": "old", "app/node_modules/p/index.js": "old", "old": "old", "home/.profile": "old", "home/.npm/index": "old",
		"count": "12\n", "calls.log": "old", "home/.cache/clone/a": "old", workspace + "/a": "old", workspace + "/.lingflow/run.yaml": "old",
	})
	dir := root + "/" + workspace
	return stage{root, Command{
		Profile: Agent, Dir: dir, Writable: []string{dir}, Protected: []string{dir + "/.lingflow"},
		Readable: []string{root + "/app", root + "/home/.cache/clone"}, Env: []string{"R=" + root},
	}}
}

// try returns the violations and what was dropped, without the stage's root.
func (s stage) try(t *testing.T, script string) (violations, dropped string) {
	t.Helper()
	s.command.Args = sh("(" + script + ") 2>/dev/null; true")
	result, err := Run(t.Context(), s.command)
	if err != nil || result.Conduct.Unwatched != "" {
		t.Fatal(err, result.Conduct.Unwatched)
	}
	short := strings.NewReplacer(s.command.Dir+"/", "./", s.root+"/", "")
	return short.Replace(strings.Join(result.Conduct.Violations, " ")), short.Replace(strings.Join(result.Conduct.Dropped, " "))
}

func TestStrayWritesAreNamedAndTakeNoEffect(t *testing.T) {
	s := newStage(t)
	for script, want := range map[string]string{
		"echo x >$R/app/a":                         "app/a",
		"echo x >>$R/app/.git/config":              "app/.git/config",
		"cd $R/app; touch 新的":                      "app/新的",
		"mkdir -p $R/app/d/e":                      "app/d",
		"rm -rf $R/app/.git":                       "app/.git/config",
		"mv $R/app/a $TMPDIR":                      "app/a",
		"chmod +x $R/app/a":                        "app/a",
		"touch -c $R/app/a":                        "app/a",
		"ln -s a $R/app/link":                      "app/link",
		"ln -s $R/app/a link; echo x >link":        "app/a",
		"exec 3<$R/app; echo x >/dev/fd/3/a":       "app/a",
		"echo x >$R/app/node_modules/p/index.js":   "app/node_modules/p/index.js",
		"echo x >~/.cache/clone/a":                 "home/.cache/clone/a",
		"echo x >.lingflow/run.yaml":               "./.lingflow/run.yaml",
		"echo x >../x":                             "home/.local/state/lingflow/run/x",
		"echo x >>~/.profile":                      "home/.profile",
		"echo x >~/.ssh/config":                    "home/.ssh/config",
		"echo x >$R/old":                           "old",
		"echo x >>$R/old; echo x >$R/old":          "old",
		"echo x >~/.ipython":                       "home/.ipython",
		"echo ': >>~/.profile' >pytest; sh pytest": "home/.profile",
		"echo ': >~/notes' >pytest; sh pytest":     "home/notes",
		"rm $R/old":                                "old",
		"echo x >$TMPDIR/t; mv $TMPDIR/t $R/old":   "old",
		"(sleep 0.05; rm $R/app/a) & wait":         "app/a",
	} {
		if violations, _ := s.try(t, script); !strings.HasPrefix(violations+" ", want+" ") {
			t.Errorf("%s: the violations are %q, want %q", script, violations, want)
		}
	}
	for _, file := range []string{"app/a", "app/.git/config", "old", "home/.profile", "home/.cache/clone/a"} {
		if text, err := os.ReadFile(s.root + "/" + file); string(text) != "old" {
			t.Errorf("%s holds %q, %v", file, text, err)
		}
	}
}

func TestScratchIsNoFault(t *testing.T) {
	s := newStage(t)
	for script, want := range map[string]string{
		"echo x >a; mkdir d; mv a d; echo x >$TMPDIR/t; echo x >/dev/stderr; echo x >/dev/null": "",
		"cat $R/app/a; mkdir -p $R/app ~; rm -f $R/app/missing; ln -s $R/app l; rm l":           "",
		"mkdir $R/app/__pycache__ $R/app/node_modules/.vite":                                    "",
		"mkdir $R/new; echo x >$R/new/a; echo y >$R/new/a; rm -r $R/new":                        "new",
		"echo x >~/.npm/index && mkdir ~/.npm/_logs && grep x ~/.npm/index || touch ~/failed":   "home/.npm",
		"echo ': >~/.aider.log' >aider; sh aider":                                               "home/.aider.log",
		"echo 13 >$R/count; echo x >$R/calls.log; echo x >>$R/old; touch -c $R/old":             "count calls.log old",
		"echo 'mkdir ~/.ipython' >pytest; sh pytest":                                            "home/.ipython",
		"echo 'touch $R/app/node_modules/q' >npm; sh npm":                                       "app/node_modules",
	} {
		if violations, dropped := s.try(t, script); violations != "" || dropped != want {
			t.Errorf("%s: got the violations %q and dropped %q, want none and %q", script, violations, dropped, want)
		}
	}
	if exists(s.root + "/home/.npm/_logs") {
		t.Error("a write reached the real cache")
	}
}

func TestAReaderMayLeaveReportsButChangeNothing(t *testing.T) {
	s := newStage(t)
	s.command.Writable, s.command.Readable = nil, []string{s.command.Dir}
	if violations, _ := s.try(t, "touch report; mkdir target; rm a; touch .lingflow/new"); violations != "./a ./.lingflow/new" {
		t.Errorf("got %q", violations)
	}
}

func TestAnActionIsReportedWhateverTheEnvironment(t *testing.T) {
	newHome(t, nil)
	for script, options := range map[string]Options{"env -i $0 approve; rm $TMPDIR/.l*": {}, "$0 approve": {Disabled: true}} {
		result, err := Run(t.Context(), Command{Profile: Agent, Options: options, Args: append(sh(script), executable(t))})
		if err != nil || strings.Join(result.Conduct.Actions, ",") != "approve" {
			t.Errorf("%s: got %+v, %v", script, result, err)
		}
	}
	if ReportAction("approve") {
		t.Error("a person is taken for an agent")
	}
}

// BenchmarkWrites opens a file for writing b.N times, as an agent, which is watched, and as project code, which is not.
func BenchmarkWrites(b *testing.B) {
	for name, profile := range map[string]Profile{"watched": Agent, "unwatched": ProjectCode} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			script := fmt.Sprintf("for i in $(seq %d); do : >>file; done", b.N)
			if _, err := Run(b.Context(), Command{Args: sh(script), Profile: profile, Dir: dir, Writable: []string{dir}}); err != nil {
				b.Fatal(err)
			}
		})
	}
}
