package compress

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var fitOn = flag.String("fit", "", "a folder of OpenAI-style conversations to fit the weights on")

// BenchmarkFit is a tool, kept out of the tests by its name. Given -fit, it prints the weights of weights.go.
// It cuts each conversation at many turns, and labels what the assistant went on to use without being shown it again.
func BenchmarkFit(t *testing.B) {
	files, _ := filepath.Glob(filepath.Join(*fitOn, "*.json"))
	if *fitOn == "" {
		t.Skip("needs -fit")
	}
	const horizon, cuts = 10, 16
	var terms, wordings []sample
	for _, file := range files {
		messages := readConversation(t, file)
		turns := newHistory(messages).turns
		for at := len(turns) / 4; at < len(turns)-2; at += max(1, len(turns)/cuts) {
			cut, end := turns[at].messages.first, turns[min(at+horizon, len(turns))-1].messages.end
			f := newForecast(newHistory(messages[:cut]))
			usedTerms, usedWordings := usedUnprompted(newHistory(messages[cut:end]))
			var newTerms, newWordings []sample
			for id, term := range f.terms {
				if term.shape != plainWord && term.count[instructed] == 0 {
					newTerms = append(newTerms, sample{features: f.describeTerm(nil, id), used: usedTerms[term.text]})
				}
			}
			for id, wording := range f.wordings {
				if len(wording.text) >= shortestWording && wording.count[instructed] == 0 {
					newWordings = append(newWordings, sample{features: f.describeWording(nil, id), used: usedWordings[wording.text]})
				}
			}
			terms, wordings = append(terms, balanced(newTerms)...), append(wordings, balanced(newWordings)...)
		}
	}
	fmt.Printf("termModel = model{%s}\nwordingModel = model{%s}\n", fit(t, terms), fit(t, wordings))
}

type sample struct {
	features
	used   bool
	weight float64
}

// balanced keeps one long script that was written twice from outweighing many small edits.
func balanced(samples []sample) []sample {
	used := 0.0
	for _, s := range samples {
		used += float64(oneIf(s.used))
	}
	for i := range samples {
		if samples[i].weight = 1; samples[i].used {
			samples[i].weight = min(1, 4/used)
		}
	}
	return samples
}

func usedUnprompted(future *history) (terms, wordings map[string]bool) {
	terms, wordings = map[string]bool{}, map[string]bool{}
	first := func(seen map[string]bool, text string, used bool) {
		if _, known := seen[text]; !known {
			seen[text] = used
		}
	}
	for _, l := range future.lines {
		voice := future.passages[l.passage].voice
		if voice != said {
			first(wordings, future.wordings[l.wording].text, voice == written)
		}
		for _, id := range future.termsOf(&l) {
			first(terms, future.terms[id].text, voice == said || voice == written)
		}
	}
	return terms, wordings
}

// fit is logistic regression with a ridge, by Newton's method.
func fit(t testing.TB, samples []sample) string {
	const ridge = 3.0
	size := len(samples[0].features)
	weights := make(model, size)
	for range 14 {
		gradient, curvature := make([]float64, size), make([]float64, size*size)
		for i := 1; i < size; i++ {
			gradient[i], curvature[i*size+i] = ridge*float64(weights[i]), ridge
		}
		for _, s := range samples {
			chance := float64(weights.chance(s.features))
			for i, x := range s.features {
				gradient[i] += s.weight * (chance - float64(oneIf(s.used))) * float64(x)
				for j, y := range s.features {
					curvature[i*size+j] += s.weight * chance * (1 - chance) * float64(x*y)
				}
			}
		}
		var step mat.VecDense
		if err := step.SolveVec(mat.NewDense(size, size, curvature), mat.NewVecDense(size, gradient)); err != nil {
			t.Fatal(err)
		}
		for i := range weights {
			weights[i] -= float32(step.AtVec(i))
		}
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.2f", weights), "[]"), " ", ", ")
}

func readConversation(t testing.TB, file string) []Message {
	var stored []struct {
		Role      Role
		Content   string
		CallID    string `json:"tool_call_id"`
		ToolCalls []struct {
			ID       string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	raw, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(raw, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	var messages []Message
	for _, m := range stored {
		parts := []Part{{Text: m.Content, ID: m.CallID}}
		if m.Role == Tool {
			parts[0].Kind = Output
		}
		for _, call := range m.ToolCalls {
			parts = append(parts, Part{Kind: Call, ID: call.ID, Name: call.Function.Name, Text: call.Function.Arguments})
		}
		messages = append(messages, Message{Role: m.Role, Parts: parts})
	}
	return messages
}
