package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/store"
	"github.com/lingflow/lingflow/internal/repo"
)

// afterTool shrinks a command's long output.
func afterTool(e *event) (a answer, err error) {
	if e.text("tool_name") != "Bash" {
		return a, nil
	}
	if response := e.fields["tool_response"]; response.IsObject() {
		a, err = shrinkStreams(e, response)
	} else if e.fromCodex() {
		var text string
		if text, err = shrink(e.command(), response.Str); text != "" {
			// A block is how Codex replaces output. It drops the exit status, and does not tell it to hooks.
			a = block(text + "[The exit status is not shown: do not assume that the command succeeded.]")
		}
	}
	return a, err
}

func shrinkStreams(e *event, response gjson.Result) (answer, error) {
	if response.Get("isImage").Bool() {
		return answer{}, nil
	}
	output := response.Get("stdout").Str
	if file := response.Get("persistedOutputPath").Str; file != "" { // stdout is only its start
		whole, cut := readTail(file, repo.MaxFileSize)
		if cut || whole == "" {
			return answer{}, nil
		}
		output = whole
	}
	text, err := shrink(e.command(), strings.TrimSuffix(output+"\n"+response.Get("stderr").Str, "\n"))
	if text == "" {
		return answer{}, err
	}
	updated := map[string]any{}
	for name, value := range response.Map() {
		if !strings.HasPrefix(name, "persistedOutput") {
			updated[name] = json.RawMessage(value.Raw)
		}
	}
	updated["stdout"], updated["stderr"] = text, ""
	return answer{Specific: &specific{Event: e.name, Output: updated}}, nil
}

// shrink returns "" for output that is to stay as it is.
func shrink(command, output string) (string, error) {
	if len(output) < compress.LongOutput || strings.Contains(output, "[Shrunk by lingflow.") || asksLingflow(command) {
		return "", nil
	}
	originals, err := store.Open()
	if err != nil {
		return "", err
	}
	text, shrunk, err := originals.Shrink(command, output)
	if !shrunk {
		return "", err
	}
	return text, nil
}

// asksLingflow spares a verdict, and above all an expansion.
func asksLingflow(line string) bool {
	return slices.ContainsFunc(splitShell(line), func(command *simpleCommand) bool {
		words := withoutWrappers(command.words)
		return len(words) > 0 && program(words[0]) == "lingflow"
	})
}

// readTail returns the end of a file, and whether there is more. It is "" if the file cannot be read.
func readTail(name string, limit int64) (text string, cut bool) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	raw, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-limit), limit)) // what was read will do
	return repo.Decode(raw), info.Size() > limit
}

// windowWarning tells the person, once each time that the window fills.
func windowWarning(e *event) string {
	window := compress.Window(e.fields["context_window"].Get("context_window_size").Int())
	s, err := e.openSession()
	if err != nil || window <= 0 || e.text("agent_id") != "" {
		return ""
	}
	const key = "window"
	used := tokensInUse(e.text("transcript_path"))
	if window.Pressure(used) == compress.Roomy {
		s.forget(key)
		return ""
	}
	if !s.first(key) {
		return ""
	}
	return fmt.Sprintf("lingflow: the context window is %d%% full. This is a good time for /compact.", used*100/int(window))
}

// tokensInUse returns the provider's count for a transcript's last request.
func tokensInUse(transcript string) int {
	const lastLines = 512 << 10 // bytes
	tail, _ := readTail(transcript, lastLines)
	for _, line := range slices.Backward(strings.Split(tail, "\n")) {
		if gjson.Get(line, "subtype").Str == "compact_boundary" {
			break
		}
		usage := gjson.Get(line, "message.usage")
		if used := usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int(); used > 0 {
			return int(used)
		}
	}
	return 0
}
