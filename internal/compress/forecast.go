package compress

import (
	"math"
	"path"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/strs"
)

// Two logistic models forecast what the assistant will use in its next turns: one
// for terms, and one for whole lines, such as the anchor of an edit.

type features []float32

// model holds a weight for each feature, in the order in which they are described.
type model []float32

func (m model) chance(f features) float32 {
	var sum float32
	for i, weight := range m {
		sum += float32(weight * f[i]) // the conversion rules out fused arithmetic, which differs by processor
	}
	return float32(1 / (1 + math.Exp(float64(-sum))))
}

// forecast holds what the features need beyond the history itself.
type forecast struct {
	*history
	// By line: how much it touches what the assistant is working on, and the same,
	// fading with distance, for the lines around it.
	focus, near, far []float32
	// echo is, by line, how much the lines around it have been looked at again or written.
	echo []float32
	// By term: the best that any of its lines offers.
	termFocus, termNear, termEcho []float32
	smallest                      []int32 // lines of the shortest passage that mentions it
}

func newForecast(h *history) *forecast {
	f := &forecast{history: h, focus: make([]float32, len(h.lines)), echo: make([]float32, len(h.lines))}
	interest := make([]float32, len(h.terms))
	for id := range h.terms {
		interest[id] = f.interest(&h.terms[id])
	}
	for index := range h.lines {
		l := &h.lines[index]
		for _, id := range h.termsOf(l) {
			f.focus[index] += interest[id]
		}
		f.focus[index] = min(f.focus[index], 2)
		if w := &h.wordings[l.wording]; len(w.text) >= shortestWording {
			f.echo[index] = log1p(w.count[observed]+2*(w.count[written]+w.count[said])) - log1p(1)
		}
	}
	f.near, f.far, f.echo = f.spread(f.focus, 0.7), f.spread(f.focus, 0.94), f.spread(f.echo, 0.8)
	f.termNear, f.termEcho, f.smallest = make([]float32, len(h.terms)), make([]float32, len(h.terms)), make([]int32, len(h.terms))
	f.termFocus = make([]float32, len(h.terms))
	for index := range h.lines {
		p := &h.passages[h.lines[index].passage]
		size, fade := int32(p.lines.end-p.lines.first), f.fade(int32(p.turn), 12)
		for _, id := range h.termsOf(&h.lines[index]) {
			f.termFocus[id] = max(f.termFocus[id], (f.focus[index]-interest[id])*fade)
			f.termNear[id] = max(f.termNear[id], f.near[index]*fade)
			f.termEcho[id] = max(f.termEcho[id], f.echo[index]*fade)
			if f.smallest[id] == 0 || size < f.smallest[id] {
				f.smallest[id] = size
			}
		}
	}
	return f
}

// shortestWording is the length under which a line is as easily written as recalled.
const shortestWording = 16

// interest is how much a term marks the work in hand: the assistant or the task
// names it, and few other passages do.
func (f *forecast) interest(t *term) float32 {
	interest := max(f.recency(&t.usage, said, 6), f.recency(&t.usage, written, 6), 0.5*oneIf(t.count[instructed] > 0))
	if t.shape == plainWord && !t.defined {
		return interest / (4 + float32(t.count[observed]))
	}
	return interest
}

// spread averages values over each passage's lines, with weights that fall by decay a line.
func (f *forecast) spread(values []float32, decay float32) []float32 {
	spread := make([]float32, len(values))
	for _, p := range f.passages {
		var down, up float32
		for step := range p.lines.end - p.lines.first {
			below, above := p.lines.first+step, p.lines.end-1-step
			down, up = down*decay+values[below]*(1-decay), up*decay+values[above]*(1-decay)
			spread[below] += down
			spread[above] += up / 2 // what follows a name concerns it more than what precedes it
		}
	}
	return spread
}

func (f *forecast) age(turn int32) int32 { return int32(len(f.turns)-1) - turn }

// fade is 1 for the newest turn, and a half for one that is half turns older.
func (f *forecast) fade(turn int32, half float32) float32 {
	return half / (half + float32(f.age(turn)))
}

func (f *forecast) recency(u *usage, v voice, half float32) float32 {
	return oneIf(u.count[v] > 0) * f.fade(u.last[v], half)
}

func (f *forecast) describeUsage(out features, u *usage) features {
	return append(out, 1,
		log1p(f.age(max(u.last[said], u.last[written], u.last[observed], u.last[instructed]))),
		f.recency(u, said, 4), f.recency(u, written, 4), f.recency(u, observed, 4),
		log1p(u.count[said]), log1p(u.count[written]), log1p(u.count[observed]), oneIf(u.count[said]+u.count[written] > 0),
	)
}

func (f *forecast) describeTerm(out features, id int) features {
	t := &f.terms[id]
	isPath := oneIf(t.shape == filePath)
	own, above := f.pathInterest(t)
	return append(f.describeUsage(out[:0], &t.usage),
		own, above, isPath*f.recency(&t.usage, observed, 2), oneIf(t.count[observed] > 0),
		isPath, oneIf(t.shape == typeName), oneIf(t.defined), log1p(int32(len(t.text))),
		f.termFocus[id], f.termNear[id], f.termEcho[id], log1p(f.smallest[id]),
	)
}

// pathInterest is how much the task or the assistant speaks of a path's last
// name, and of the folder above it.
func (f *forecast) pathInterest(t *term) (own, above float32) {
	if t.shape != filePath {
		return 0, 0
	}
	interest := func(name string) float32 {
		stem, _, _ := strings.Cut(name, ".")
		id, known := f.termIDs[stem]
		if !known {
			return 0
		}
		word := &f.terms[id].usage
		return max(oneIf(word.count[instructed] > 0), f.recency(word, said, 8), f.recency(word, written, 8))
	}
	return interest(path.Base(t.text)), interest(path.Base(path.Dir(t.text)))
}

// describeWording describes a wording by its latest line.
func (f *forecast) describeWording(out features, id int) features {
	w := &f.wordings[id]
	at := w.lastLine
	p := &f.passages[f.lines[at].passage]
	return append(f.describeUsage(out[:0], &w.usage),
		f.focus[at], f.near[at], f.far[at], f.echo[at], log1p(int32(p.lines.end-p.lines.first)), log1p(int32(len(w.text))),
		oneIf(p.voice == said), oneIf(looksLikeCode(w.text)), oneIf(strs.HasPrefix(w.text, "#", "//", "*", ">>>", `"""`)),
		oneIf(strs.HasPrefix(w.text, "import ", "from ")), oneIf(isIndented(f.lines[at].text, w.text)), oneIf(f.isOnlyPath(at)),
	)
}

func (f *forecast) isOnlyPath(at int32) bool {
	l := &f.lines[at]
	terms := f.termsOf(l)
	return len(terms) > 0 && f.terms[terms[0]].shape == filePath && !strings.Contains(f.wordings[l.wording].text, " ")
}

func looksLikeCode(text string) bool {
	return strings.ContainsAny(text[len(text)-1:], ":;{}()[],") || strings.Contains(text, " = ") || strs.HasPrefix(text, "return ")
}

func isIndented(line, wording string) bool {
	lead, _, _ := strings.Cut(line, wording)
	return strings.HasSuffix(lead, "  ") || strings.HasSuffix(lead, "\t\t") || lead == "\t"
}

var smallLogs = sync.OnceValue(func() (logs *[1024]float32) {
	logs = new([1024]float32)
	for count := range logs {
		logs[count] = float32(math.Log1p(float64(count)))
	}
	return logs
})

func log1p(count int32) float32 {
	if logs := smallLogs(); int(count) < len(logs) {
		return logs[count]
	}
	return float32(math.Log1p(float64(count)))
}

func oneIf(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
