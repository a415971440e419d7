package compress

import (
	"fmt"
	"math"
)

// Score says how much a message matters to what comes next.
type Score struct {
	Index   int      `json:"index"`
	Role    Role     `json:"role"`
	Value   int      `json:"score"` // from 0 to 100
	Level   string   `json:"level"` // high, medium or low
	Tokens  int      `json:"tokens"`
	Reasons []Reason `json:"reasons"`
}

// Reason is one term of a score's sum.
type Reason struct {
	Signal string `json:"signal"` // role, content, recency, length or references
	Points int    `json:"points"`
	Why    string `json:"why"`
}

// The tiers: a message over keepAbove is kept, over halveAbove halved, and under dropBelow dropped.
const keepAbove, halveAbove, dropBelow = 80, 40, 20

// Scores scores each message.
func Scores(messages []Message) []Score { return newHistory(messages).scores() }

// traits are what a message's lines show.
type traits struct {
	lines, repeated, words int
	failure, rule, edit    bool
	referenced             map[int32]bool
}

func (h *history) scores() []Score {
	all := make([]traits, len(h.messages))
	for index := range h.passages {
		h.observe(&all[h.passages[index].message], &h.passages[index])
	}
	scores := make([]Score, len(h.messages))
	for at, t := range h.turns {
		for index := t.messages.first; index < t.messages.end; index++ {
			score := &scores[index]
			score.Index, score.Role, score.Tokens = index, h.messages[index].Role, h.sizes[index]
			if t.pinned {
				score.add("role", 100, "the system prompt and the task are kept whole")
			} else {
				h.explain(score, h.messages[index], all[index], len(h.turns)-1-at)
			}
			score.setLevel()
		}
	}
	return scores
}

func (h *history) observe(t *traits, p *passage) {
	t.edit = t.edit || p.voice == written && p.lines.end-p.lines.first > 1
	for index := p.lines.first; index < p.lines.end; index++ {
		l := &h.lines[index]
		if w := &h.wordings[l.wording]; len(w.text) >= shortestWording {
			t.lines++
			if h.passages[w.lastPassage-1].message > p.message {
				t.repeated++
			}
		}
		t.failure = t.failure || p.voice == observed && h.wordings[l.wording].failure
		t.rule = t.rule || p.voice <= said && statesRule(l.text)
		for _, id := range h.termsOf(l) {
			t.words++
			if term := &h.terms[id]; term.shape != plainWord && int(max(term.last[said], term.last[written], term.last[instructed])) > p.turn {
				if t.referenced == nil {
					t.referenced = map[int32]bool{}
				}
				t.referenced[id] = true
			}
		}
	}
}

func (h *history) explain(score *Score, message Message, t traits, age int) {
	isOutput := message.has(Output)
	switch {
	case isOutput:
		score.add("role", 12, "tool output, which can be fetched again")
	case message.Role == User:
		score.add("role", 62, "from the user")
	case message.Role == Note:
		score.add("role", 45, "a section of a context file")
	default:
		score.add("role", 25, "from the assistant")
	}
	for _, part := range message.Parts {
		t.failure = t.failure || part.Failed
	}
	for _, cue := range []struct {
		applies bool
		points  int
		why     string
	}{
		{t.failure, 22, "reports a failure"},
		{t.rule, 20, "states a rule or a decision"},
		{t.edit, 10, "writes code or a script"},
		{t.lines > 0 && t.repeated*5 >= t.lines*4, -20, "is repeated later"},
		{t.words <= 2 && !message.has(Call) && !isOutput && score.Tokens < 12, -25, "says little"},
	} {
		if cue.applies {
			score.add("content", cue.points, cue.why)
		}
	}
	if message.Role != Note {
		halfLife := max(2, float64(len(h.turns))/8)
		score.add("recency", int(35*math.Exp2(-float64(age)/halfLife)), fmt.Sprintf("turn %d of %d", len(h.turns)-age, len(h.turns)))
	}
	if doublings := math.Log2(float64(score.Tokens) / 400); doublings > 0 {
		score.add("length", -min(15, int(5*doublings)), fmt.Sprintf("%d tokens", score.Tokens))
	}
	score.add("references", min(25, 5*len(t.referenced)), fmt.Sprintf("%d of its names used later", len(t.referenced)))
}

func (s *Score) add(signal string, points int, why string) {
	if points != 0 {
		s.Value += points
		s.Reasons = append(s.Reasons, Reason{signal, points, why})
	}
}

func (s *Score) setLevel() {
	switch s.Value = min(max(s.Value, 0), 100); {
	case s.Value > keepAbove:
		s.Level = "high"
	case s.Value > halveAbove:
		s.Level = "medium"
	default:
		s.Level = "low"
	}
}
