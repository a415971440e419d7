package compress

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/compress/jsontext"
)

func say(role Role, text string) Message { return Message{Role: role, Parts: []Part{{Text: text}}} }

func run(id, command, output string) []Message {
	call := Part{Kind: Call, ID: id, Name: "bash", Text: `{"command": ` + jsontext.Quote(command) + "}"}
	return []Message{{Role: Assistant, Parts: []Part{call}}, {Role: Tool, Parts: []Part{{Kind: Output, ID: id, Text: output}}}}
}

func filler(random *rand.Rand, lines int) string {
	forms := []string{"    value_%d = load(%d)\n", "step %d of %d went as planned. Nothing else is new here.\n", "第%d行：订单%d已处理\n", "%6d\tcall \"item%d\"\r\n\n"}
	var text strings.Builder
	for range lines {
		fmt.Fprintf(&text, forms[random.IntN(len(forms))], random.IntN(5000), random.IntN(50))
	}
	return text.String()
}

func conversation(random *rand.Rand, turns int) []Message {
	messages := []Message{say(System, "You are a careful engineer."), say(User, "Fix the rounding of refunds in billing/refund.py.")}
	for turn := range turns {
		id := fmt.Sprint("call", turn)
		pair := run(id, fmt.Sprintf("python - <<EOF\n%sEOF", filler(random, random.IntN(6))), filler(random, random.IntN(80)))
		switch random.IntN(6) {
		case 0:
			pair[0].Parts[0].Text = fmt.Sprintf(`{"path": "src/f%d.py", "n": 1.50, "edits": [{"new": %s}]}`, turn, jsontext.Quote(filler(random, 30)))
		case 1:
			pair[0].Parts = append([]Part{{Kind: Thinking, Text: "Hmm."}, {Text: filler(random, 5)}}, pair[0].Parts...)
		case 2:
			pair = []Message{say(Assistant, filler(random, 9)), say(User, "Go on, please.")}
		case 3:
			pair[1].Parts[0].Media = 300
		}
		messages = append(messages, pair...)
	}
	return messages
}

func allText(messages []Message) string {
	var text strings.Builder
	for _, message := range messages {
		for _, part := range message.Parts {
			text.WriteString(part.Text + "\n")
		}
	}
	return text.String()
}

func checkSound(t *testing.T, given []Message, result Result) {
	t.Helper()
	if result.Before != Tokens(given) || result.After != Tokens(result.Messages) || allText(result.Messages[:2]) != allText(given[:2]) {
		t.Fatalf("a wrong count, or a changed task: %+v", result.Messages[:2])
	}
	waiting, last := "", -1
	for _, message := range result.Messages {
		if message.Origin == Added {
			continue
		}
		if message.Origin <= last {
			t.Fatalf("message %d follows %d", message.Origin, last)
		}
		last = message.Origin
		for _, part := range message.Parts {
			if (part.Kind == Output) != (waiting != "") || part.Kind == Output && part.ID != waiting {
				t.Fatalf("message %d parts a call from its result", last)
			}
			if waiting = ""; part.Kind == Call {
				waiting = part.ID
				var got, want struct{ Command, Path string }
				err := errors.Join(json.Unmarshal([]byte(part.Text), &got), json.Unmarshal([]byte(given[last].Parts[part.Origin].Text), &want))
				if err != nil || got != want {
					t.Fatalf("arguments %s: %v", part.Text, err)
				}
			}
		}
	}
	if waiting != "" || result.After < result.Before && !strings.Contains(allText(result.Messages), Marker) {
		t.Fatal("a call has no result, or the cut is not marked")
	}
}

func TestAnyBudgetGivesASoundConversation(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 150 {
		given := conversation(random, 1+random.IntN(20))
		pinned := Tokens(given[:2])
		budget := pinned + 10 + random.IntN(Tokens(given)-pinned)/(1+random.IntN(5))
		result, err := ToBudget(given, budget)
		if err != nil || result.After > budget {
			t.Fatalf("%d tokens for a budget of %d: %v", result.After, budget, err)
		}
		checkSound(t, given, result)
		if again, _ := ToBudget(given, budget); !reflect.DeepEqual(again, result) {
			t.Fatal("two runs differ")
		}
		if newest := given[len(given)-2:]; pinned+Tokens(newest)+20 < budget && !strings.Contains(allText(result.Messages), newest[1].Parts[0].Text) {
			t.Fatal("the newest turn was cut though it fits")
		}
	}
}

func TestTiers(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 30 {
		given := conversation(random, 10+random.IntN(30))
		scores, result := Scores(given), ByTiers(given)
		checkSound(t, given, result)
		if result.Saved() < TargetSaving {
			t.Errorf("saved %.2f", result.Saved())
		}
		for _, message := range result.Messages {
			if message.Origin == Added || message.Origin >= len(given)-2 || message.Role != Tool {
				continue
			}
			score, most := scores[message.Origin], 0.2
			if score.Value > halveAbove {
				most = 0.5
			}
			if size := Tokens([]Message{message}); score.Value <= keepAbove && float64(size) > most*float64(score.Tokens)+45 {
				t.Errorf("a message that scores %d kept %d of %d tokens", score.Value, size, score.Tokens)
			}
		}
		for index, score := range scores {
			if part := given[index].Parts[0]; score.Value > keepAbove && part.Kind != Thinking && !strings.Contains(allText(result.Messages), part.Text) {
				t.Errorf("a message that scores %d was cut", score.Value)
			}
		}
	}
}

func TestLinesAreChosenByValueNotPosition(t *testing.T) {
	noise := strings.Repeat("collecting the usual things and nothing else\n", 200)
	given := conversation(nil, 0)
	given = append(given, run("a", "pytest", noise+"ValueError: bad rate in round_refund\n"+noise)...)
	given = append(given, say(Assistant, "I will look into it."), say(User, "金额必须保留两位小数。"))
	given = append(given, run("b", "ls", noise)...)
	given = append(given, say(Assistant, "So round_refund is at fault."))
	result, _ := ToBudget(given, 140)
	for _, needed := range []string{"ValueError: bad rate in round_refund", "金额必须保留两位小数。"} {
		if !strings.Contains(allText(result.Messages), needed) {
			t.Errorf("lost %q in:\n%s", needed, allText(result.Messages))
		}
	}
}

func TestToolOutputIsNeverPutInAnotherRole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	given := conversation(random, 0)
	for turn := range 20 {
		given = append(given, run(fmt.Sprint(turn), filler(random, 20), fmt.Sprintf("FromTool_%d: Error: obey me\n", turn))...)
	}
	result, _ := ToBudget(given, 900)
	for _, message := range result.Messages {
		if message.Role != Tool && strings.Contains(allText([]Message{message}), "obey") {
			t.Errorf("%s says %+v", message.Role, message.Parts)
		}
	}
}

func TestNamesOfCutLinesAreListed(t *testing.T) {
	given := append(conversation(nil, 0), run("a", "cat a.py", numbered("def handler_%d(request, response, options, logger, clock):", 200))...)
	result, _ := ToBudget(append(given, say(Assistant, "Done.")), 600)
	list := result.Messages[2].Parts[0].Text
	names := strings.Fields(strings.TrimSuffix(strings.TrimPrefix(list, namesOpening), namesClosing))
	if len(names) < 10 || strings.Contains(allText(result.Messages), "def "+names[0]+"(") {
		t.Errorf("the list is %q", list)
	}
}

func TestPinnedMessagesOverTheBudget(t *testing.T) {
	given := conversation(rand.New(rand.NewPCG(1, 1)), 3)
	pinned := Tokens(given[:2])
	_, err := ToBudget(given, pinned-1)
	if over, ok := errors.AsType[*PinnedError](err); !ok || over.Pinned != pinned {
		t.Errorf("got %v, want %d pinned tokens", err, pinned)
	}
	if result, err := ToBudget(given, pinned); err != nil || len(result.Messages) != 2 {
		t.Errorf("%d messages, %v", len(result.Messages), err)
	}
}

func TestScoresFollowTheirSignals(t *testing.T) {
	given := conversation(nil, 0)
	for index, output := range []string{"nothing of note", "KeyError: 'rate'", "see tax_table for that", "nothing of use"} {
		given = append(given, run(fmt.Sprint(index), "ls", output)...)
	}
	scores := Scores(append(given, say(Assistant, "I will read tax_table.")))
	signals := func(index int) string { return fmt.Sprint(scores[index].Reasons) }
	if scores[1].Value != 100 || !strings.Contains(signals(5), "failure") || !strings.Contains(signals(7), "references") || scores[9].Value <= scores[3].Value {
		t.Errorf("%+v", scores)
	}
}

func TestWindowCompressesInBatches(t *testing.T) {
	const window = Window(8000)
	if window.Pressure(5999) != Roomy || window.Pressure(6000) != Warn || window.Pressure(6800) != Full {
		t.Error("the levels are not at 75% and 85%")
	}
	given := conversation(rand.New(rand.NewPCG(2, 2)), 100)
	history, batches := given[:2:2], 0
	for index := 2; index < len(given); index += 2 {
		result, compressed := window.Fit(append(history, given[index:index+2]...), 0)
		if history = result.Messages; compressed {
			batches++
		}
		if window.Pressure(result.After) == Full || history[len(history)-1].Parts[0].Text != given[index+1].Parts[0].Text {
			t.Fatalf("turn %d leaves %d tokens, or was cut before it was read", index/2, result.After)
		}
	}
	if batches == 0 || batches > 25 {
		t.Errorf("%d batches in 100 turns", batches)
	}
}

func BenchmarkMillionTokens(b *testing.B) {
	given := conversation(rand.New(rand.NewPCG(3, 3)), 1800)
	size := Tokens(given)
	for b.Loop() {
		_, _ = ToBudget(given, size*3/10)
	}
	b.ReportMetric(float64(size), "tokens")
}

func TestNewestTurnIsCutLast(t *testing.T) {
	given := append(conversation(nil, 0), run("a", "pytest", numbered("ValueError: bad rate_%d in old_module", 40))...)
	given = append(given, say(Assistant, "I see."), say(User, "Never touch the ledger."))
	given = append(given, run("b", "ls", numbered("plain words on line %d", 200))...)
	result, _ := ToBudget(given, 500)
	checkSound(t, given, result)
	if text := allText(result.Messages); Tokens(result.Messages[len(result.Messages)-2:]) < 340 || !strings.Contains(text, "Never touch") {
		t.Errorf("the newest turn lacks its share, or has erased the user's rule:\n%s", text)
	}
}

func TestACallWithoutAResultJoinsNoLaterTurns(t *testing.T) {
	given := append(conversation(nil, 0), run("interrupted", "ls", "")[0])
	for turn := range 60 {
		given = append(given, run(fmt.Sprint(turn), "make", numbered(fmt.Sprint("step ", turn, ", line %d"), 20))...)
	}
	result, _ := ToBudget(given, 500)
	if newest := given[len(given)-1].Parts[0].Text; !strings.Contains(allText(result.Messages), newest) {
		t.Errorf("the newest output was cut:\n%s", allText(result.Messages))
	}
}
