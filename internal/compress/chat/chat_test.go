package chat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/jsontext"
)

// expand puts a long log, with one line that matters, in place of LOG.
func expand(template string) string {
	noise := strings.Repeat("nothing of any interest happens <here>\n", 100)
	return strings.ReplaceAll(template, "LOG", jsontext.Quote(noise+"KeyError: tax_rate\n"+noise))
}

func compressed(t *testing.T, text string, budget int) string {
	t.Helper()
	document, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	result, err := compress.ToBudget(document.Messages, budget)
	if err != nil {
		t.Fatal(err)
	}
	out := document.Render(result.Messages)
	again, err := Parse(out)
	if err != nil || again.Format != document.Format || compress.Tokens(again.Messages) > budget {
		t.Fatalf("%v:\n%s", err, out)
	}
	return out
}

func want(t *testing.T, json string, values map[string]string) {
	t.Helper()
	for path, value := range values {
		if got := gjson.Get(json, path).String(); !strings.Contains(got, value) || value == "" && got != "" {
			t.Errorf("%s is %.200q, want %q", path, got, value)
		}
	}
}

const openAI = `[{"role":"developer","content":"Be brief."},{"role":"user","content":[{"type":"text","text":"Fix tax."}],"name":"ann"},
{"role":"assistant","content":null,"extra":12345678901234567890,"tool_calls":[{"id":"a","type":"function","function":{"name":"sh","arguments":"{\"command\": \"pytest\"}"}}]},
{"role":"tool","tool_call_id":"a","content":LOG},{"role":"assistant","content":"tax_rate is missing."}]`

func TestOpenAI(t *testing.T) {
	want(t, compressed(t, expand(openAI), 90), map[string]string{
		"1.name": "ann", "2.extra": "12345678901234567890", "2.tool_calls.0.function.arguments": `{"command": "pytest"}`,
		"3.tool_call_id": "a", "3.content": "KeyError: tax_rate", "4.content": "tax_rate is missing.",
	})
}

func TestOpenAIsOlderCalls(t *testing.T) {
	arguments := jsontext.Quote(expand(`{"path":"a.py","text":LOG}`))
	out := compressed(t, `[{"role":"user","content":"Fix tax."},{"role":"assistant","function_call":{"name":"write","arguments":`+arguments+`}},
{"role":"function","name":"write","content":"done"}]`, 90)
	want(t, out, map[string]string{"1.function_call.name": "write", "1.function_call.arguments": compress.Marker, "2.content": "done"})
}

const anthropic = `{"model":"m","system":[{"type":"text","text":"Be brief."}],"messages":[{"role":"user","content":"Fix tax."},
{"role":"assistant","content":[{"type":"thinking","thinking":"Hmm","signature":"s"},{"type":"tool_use","id":"a","name":"Write","input":{"file_path":"a.py","content":LOG}}]},
{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"cache_control":{"type":"ephemeral"},"content":[{"type":"text","text":LOG},{"type":"image","source":{}}]}]}]}`

func TestAnthropicRequest(t *testing.T) {
	want(t, compressed(t, expand(anthropic), 120), map[string]string{
		"model": "m", "system.0.text": "Be brief.", "messages.#": "3", "messages.1.content.#": "1",
		"messages.1.content.0.input.file_path": "a.py", "messages.1.content.0.input.content": compress.Marker,
		"messages.2.content.0.cache_control.type": "ephemeral", "messages.2.content.0.content.0.text": "KeyError", "messages.2.content.0.content.1": "",
	})
}

func TestWhatFitsKeepsItsThinking(t *testing.T) {
	want(t, compressed(t, expand(anthropic), 100000), map[string]string{"messages.1.content.0.signature": "s"})
}

const session = `{"type":"user","uuid":"0","parentUuid":null,"message":{"role":"user","content":LOG}}
{"type":"system","subtype":"compact_boundary","uuid":"1","parentUuid":null}
{"type":"user","uuid":"2","parentUuid":"1","message":{"role":"user","content":"Fix tax."}}
{"type":"assistant","uuid":"3","parentUuid":"2","message":{"id":"m","role":"assistant","content":[{"type":"thinking","thinking":"Hmm"}]}}
{"type":"assistant","uuid":"4","parentUuid":"3","message":{"id":"m","role":"assistant","content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"pytest"}}]}}
{"type":"kind-of-the-future","x":1}
{"type":"user","uuid":"5","parentUuid":"4","toolUseResult":{"stdout":LOG},"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":LOG}]}}
`

func TestTranscript(t *testing.T) {
	out := compressed(t, expand(session), 80)
	want(t, jsontext.Array(strings.Split(strings.TrimSpace(out), "\n")), map[string]string{
		"#": "6", "0.uuid": "0", "3.uuid": "4", "3.parentUuid": "2", "4.x": "1", "5.toolUseResult": "", "5.message.content.0.content": "KeyError",
	})
}

func TestMarkdownKeepsRulesAndWholeFences(t *testing.T) {
	text := "---\nname: notes\n---\n"
	for section := range 6 {
		text += fmt.Sprintf("## Part %d\n\n%s- Never push to branch %d.\n\n```sh\n# not a heading\nmake part_%d\n```\n\n",
			section, strings.Repeat("This sentence only fills the page a little more.\n", 10), section, section)
	}
	for _, budget := range []int{140, 200, 400} {
		out := compressed(t, text, budget)
		if !strings.HasPrefix(out, "---\nname: notes\n---\n") || strings.Count(out, "Never push") != 6 || strings.Count(out, "\n## Part") != 6 ||
			strings.Count(out, "```") != 2*strings.Count(out, "# not a heading") {
			t.Errorf("budget %d:\n%s", budget, out)
		}
	}
}

func TestPrune(t *testing.T) {
	pruned, result, err := Prune([]byte(expand(`[{"role":"user","text":"Fix tax.","toolUses":[],"handle":"h0"},
{"role":"assistant","text":"","toolUses":[{"tool_use_id":"a","tool":"Bash","input":{"command":"pytest"},"text":LOG}],"handle":"h1"},
{"role":"user","text":"","toolUses":[],"toolResults":[{"tool_use_id":"a","text":LOG,"isError":true}],"handle":"h2"},
{"role":"assistant","text":"tax_rate is missing.","toolUses":[],"handle":"h3"}]`)))
	if err != nil || result.Saved() < 0.6 {
		t.Fatalf("saved %.2f: %v", result.Saved(), err)
	}
	want(t, string(pruned), map[string]string{
		"0.handle": "h0", "1.toolUses.0.input.command": "pytest", "1.handle": "", "2.toolResults.0.text": "KeyError", "2.toolResults.0.isError": "true", "3.handle": "",
	})
}

func TestBadInputIsNamed(t *testing.T) {
	for text, message := range map[string]string{
		"[{\"role\":\"user\"},\n{\"role\":]":        "line 2: not valid JSON",
		`[{"role":"robot"}]`:                        `message 1: unknown role "robot"`,
		`[1]`:                                       `no "role"`,
		`[{"role":"user","content":7}]`:             `"content" must be`,
		`{"type":"item","payload":{"role":"user"}}`: "not a Claude Code transcript",
		`{"a":1}`:                                   "not a conversation",
		"{\"type\":\"user\",\"message\":{}}\nx":     "line 1",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzAnyInputRoundTrips(f *testing.F) {
	for _, seed := range []string{openAI, anthropic, session, "# A\n```\nb\n```\n## C\nd LOG"} {
		f.Add(strings.ReplaceAll(seed, "LOG", `"first line of a long text\nsecond line of a long text\nthird line of a long text\n"`), uint8(40))
	}
	f.Fuzz(func(t *testing.T, text string, budget uint8) {
		document, err := Parse(text)
		if err != nil {
			return
		}
		result, err := compress.Compress(document.Messages, int(budget))
		if err != nil {
			return
		}
		if out := document.Render(result.Messages); document.Format == "messages" && !gjson.Valid(out) {
			t.Errorf("not JSON: %s", out)
		}
	})
}
