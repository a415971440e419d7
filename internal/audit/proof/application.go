package proof

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testrun"
)

// launcher is one way to start a program.
type launcher struct {
	language ir.Language
	root     string
	// build and run are shell commands. They take args as "$@", and the drivers' folder as $LINGFLOW_DRIVERS.
	build, run string
	args       []string
	// files are added to the copy first.
	files map[string]string

	// Once it was tried, it has a running application or says why not.
	app     *application
	failure string
}

func (l *launcher) stop() {
	if l.app != nil {
		_ = l.app.process.Close() // it never fails
		l.app = nil
	}
}

// application is a program that listens in the sandbox.
type application struct {
	*workspace
	launcher *launcher
	process  *sandbox.Process
	reports  *json.Decoder
	port     int
	seed     *seed
	down     bool
	log      *lockedBuffer
	// visitors are the anonymous one, and those who have signed in so far.
	visitors []*visitor
	login    *login
}

const (
	preferredPort = 8080
	buildLimit    = 10 * time.Minute
	startLimit    = 90 * time.Second
)

// running returns a launcher's application, which it starts if need be. It is nil if that fails.
func (w *workspace) running(ctx context.Context, l *launcher) (*application, error) {
	if l.app != nil && l.app.down {
		l.stop()
	}
	if l.app != nil || l.failure != "" {
		return l.app, nil
	}
	for file, text := range l.files {
		if err := w.write(file, text); err != nil {
			return nil, err
		}
	}
	command, err := w.command(ctx, l)
	if missing, ok := errors.AsType[*testrun.EnvironmentError](err); ok {
		l.failure = missing.Missing
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if l.build != "" {
		build := command
		build.Args, build.Limits.Time = append([]string{"sh", "-c", l.build + " >&2", "sh"}, l.args...), buildLimit
		if result, err := sandbox.Run(ctx, build); err != nil || result.ExitCode != 0 {
			l.failure = "it does not build: " + w.errorIn(string(result.Stderr))
			return nil, err
		}
	}
	err = w.start(ctx, l, command)
	return l.app, err
}

func (w *workspace) command(ctx context.Context, l *launcher) (sandbox.Command, error) {
	self, err := os.Executable()
	if err != nil {
		return sandbox.Command{}, err
	}
	command, err := w.session.Prepare(ctx, l.root, l.language)
	command.Sealed = true
	command.Writable, command.Readable = append(command.Writable, w.stage), append(command.Readable, self, w.drivers())
	command.Env = slices.Concat(w.variablesFor(l), command.Env, []string{
		"PORT=" + strconv.Itoa(preferredPort), "LINGFLOW_RELAY=" + self, "LINGFLOW_DRIVERS=" + w.drivers(), "LINGFLOW_BUILT=" + w.unusedPath(),
		"LINGFLOW_USER=" + w.account.name, "LINGFLOW_PASSWORD=" + w.account.password,
	})
	return command, err
}

func (w *workspace) drivers() string { return filepath.Join(w.scratch, "drivers") }

// start runs the program beside the relay, and waits until it listens or has ended.
func (w *workspace) start(ctx context.Context, l *launcher, command sandbox.Command) error {
	ended, log := w.unusedPath(), &lockedBuffer{}
	script := fmt.Sprintf(`( (%s) </dev/null >&2; mkdir "$LINGFLOW_ENDED" ) & exec "$LINGFLOW_RELAY" %s`, l.run, relayArgument)
	command.Args, command.Env, command.Stderr = append([]string{"sh", "-c", script, "sh"}, l.args...), append(command.Env, "LINGFLOW_ENDED="+ended), log
	process, err := sandbox.Start(ctx, command)
	if err != nil {
		return err
	}
	app := &application{
		workspace: w, launcher: l, log: log, process: process, reports: json.NewDecoder(process.Stdout),
		seed: w.seedFor(l), visitors: []*visitor{newVisitor()},
	}
	for deadline := time.Now().Add(startLimit); !app.down && !exists(ended) && time.Now().Before(deadline); time.Sleep(pollInterval) {
		if ports := app.ask(relayOrder{}).Ports; len(ports) > 0 {
			l.app, app.port = app, ports[0]
			if slices.Contains(ports, preferredPort) {
				app.port = preferredPort
			}
			return nil
		}
	}
	_ = process.Close() // it never fails
	l.failure = w.errorIn(log.String())
	return ctx.Err()
}

// errorIn returns the lines in which a program most likely said what went wrong.
func (w *workspace) errorIn(output string) string {
	const mostLines, longest = 3, 500
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(output, w.dir+"/", "")), "\n")
	if errs := lists.Filter(lines, func(line string) bool { return strs.ContainsFold(line, "error") && line[0] != ' ' }); len(errs) > 0 {
		lines = errs
	}
	words := redact.Text(strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-mostLines):], " ")), " "))
	if words == "" {
		return "it listened on no port"
	}
	return strings.ToValidUTF8(words[:min(len(words), longest)], "")
}

// ask has the relay carry out an order. If that fails, the application is down.
func (a *application) ask(o relayOrder) relayReport {
	var report relayReport
	stuck := time.AfterFunc(4*responseLimit, func() { _ = a.process.Close() })
	defer stuck.Stop()
	if json.NewEncoder(a.process.Stdin).Encode(o) != nil || a.reports.Decode(&report) != nil || report.Down {
		a.down = true
		return relayReport{}
	}
	return report
}

// send makes a request as a visitor, and leaves the visitor as it was.
func (a *application) send(v *visitor, request *http.Request, s *seed) reply {
	request.Host, request.Close = "localhost:"+strconv.Itoa(a.port), true
	for name, values := range v.header() {
		request.Header[name] = append(request.Header[name], values...)
	}
	if cookies := request.Header["Cookie"]; len(cookies) > 1 {
		request.Header.Set("Cookie", strings.Join(cookies, "; "))
	}
	var raw bytes.Buffer
	if request.Write(&raw) != nil {
		return reply{}
	}
	report := a.ask(relayOrder{Port: a.port, Request: raw.Bytes(), Seed: s})
	response, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(report.Response)), request)
	if err != nil {
		return reply{rows: report.Rows}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // what came before a break still counts
	return reply{status: response.StatusCode, header: response.Header, body: string(body), rows: report.Rows}
}

// lockedBuffer keeps the end of a program's output.
type lockedBuffer struct {
	mutex sync.Mutex
	text  []byte
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	const kept = 16 << 10
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.text = append(b.text, data...)
	b.text = b.text[max(0, len(b.text)-kept):]
	return len(data), nil
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return string(b.text)
}
