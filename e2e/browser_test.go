package e2e

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/testenv"
)

// browser drives a real Chromium through WebDriver.
type browser struct {
	t       *testing.T
	session string
}

func newBrowser(t *testing.T, flags ...string) *browser {
	t.Helper()
	driver := exec.Command(testenv.Program(t, "chromedriver"), "--port=0")
	driver.Env = testenv.Environment(t.TempDir())
	b := &browser{t, "http://127.0.0.1:" + startAndRead(t, driver, `successfully on port (\d+)`) + "/session"}
	flags = append(flags, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--hide-scrollbars")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	var created struct{ SessionID string }
	b.call(http.MethodPost, "", object{"capabilities": object{"alwaysMatch": object{"goog:chromeOptions": object{"args": flags}}}}, &created)
	b.session += "/" + created.SessionID
	t.Cleanup(func() { b.call(http.MethodDelete, "", object{}, new(any)) })
	return b
}

type object = map[string]any

// startAndRead starts a server for the length of a test, and returns the first group of pattern in its output.
func startAndRead(t *testing.T, server *exec.Cmd, pattern string) string {
	t.Helper()
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM) // a background job ignores SIGINT
		_ = server.Wait()
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1]
		}
	}
	t.Fatalf("%s never printed %s", server.Path, pattern)
	return ""
}

func (b *browser) call(method, path string, in, out any) {
	b.t.Helper()
	body, _ := json.Marshal(in)
	request, _ := http.NewRequest(method, b.session+path, bytes.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK || json.Unmarshal(answer, &struct{ Value any }{out}) != nil {
		b.t.Fatalf("%s %s: %.500s", method, path, answer)
	}
}

func (b *browser) open(url string) { b.call(http.MethodPost, "/url", object{"url": url}, new(any)) }

// act clicks on an element, or types into it.
func (b *browser) act(selector, action, text string) {
	b.t.Helper()
	var element map[string]string
	b.call(http.MethodPost, "/element", object{"using": "css selector", "value": selector}, &element)
	for _, id := range element {
		b.call(http.MethodPost, "/element/"+id+"/"+action, object{"text": text}, new(any))
	}
}

// await waits until an element shows some text.
func (b *browser) await(selector, want string) {
	b.t.Helper()
	var shown string
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		script := fmt.Sprintf("return [...document.querySelectorAll(%q)].map(e => e.innerText).join('\\n')", selector)
		if b.call(http.MethodPost, "/execute/sync", object{"script": script, "args": []any{}}, &shown); strings.Contains(shown, want) {
			return
		}
	}
	b.t.Fatalf("%s shows %q, not %q", selector, shown, want)
}

// picture keeps a screenshot, if those were asked for.
func (b *browser) picture(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	var encoded string
	b.call(http.MethodGet, "/screenshot", object{}, &encoded)
	image, _ := base64.StdEncoding.DecodeString(encoded)
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), image, 0o644); err != nil {
		b.t.Fatal(err)
	}
}

var screenshots = flag.String("web.screenshots", "", "keep pictures of the web page in this folder")

// follow opens a link, even on a page that is being redrawn.
func (b *browser) follow(selector string) {
	b.t.Helper()
	var address string
	b.call(http.MethodPost, "/execute/sync", object{"script": "return document.querySelector(arguments[0]).href", "args": []any{selector}}, &address)
	b.open(address)
}
