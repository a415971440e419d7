package compress

import (
	"math"
	"strings"
)

// Worth is measured in names that will be needed and are kept.
const (
	plainWordShare = 0.01 // a plain word against a name
	wordingWorth   = 0.5  // a line that will be needed word for word
	failureWorth   = 0.1
	ruleWorth      = 0.03
	requestWorth   = 3 // a line of what the user asked for later on
	headingWorth   = 1
	mediaWorth     = 2
	tokenWorth     = 1e-5 // lets spare room be filled, by the best messages first
)

// flattened evens out a forecast a little, since no conversation is quite like those it was fitted on.
func flattened(chance float32) float32 { return float32(math.Exp(0.85 * math.Log(float64(chance)))) }

// setWorth sets the worth of every term and line.
func (h *history) setWorth(scores []Score) {
	f := newForecast(h)
	var scratch features
	for id := range h.terms {
		scratch = f.describeTerm(scratch, id)
		if h.terms[id].worth = flattened(termModel.chance(scratch)); h.terms[id].shape == plainWord {
			h.terms[id].worth *= plainWordShare
		}
	}
	reuse := make([]float32, len(h.wordings))
	for id, w := range h.wordings {
		if len(w.text) >= shortestWording {
			scratch = f.describeWording(scratch, id)
			reuse[id] = wordingWorth * flattened(wordingModel.chance(scratch))
		}
	}
	for index := range h.lines {
		l := &h.lines[index]
		p := &h.passages[l.passage]
		l.worth = reuse[l.wording] + f.meaning(l, p)*float32(scores[p.message].Value)/50
	}
}

// meaning is what a line is worth for what it tells, though it is never quoted again.
func (f *forecast) meaning(l *line, p *passage) float32 {
	const shortRequest = 400 // tokens; more is pasted material
	isNote := f.messages[p.message].Role == Note
	switch {
	case p.media:
		return mediaWorth * f.fade(int32(p.turn), 2)
	case isNote && strings.HasPrefix(l.text, "#"):
		return headingWorth
	case p.voice == instructed && (statesRule(l.text) || !isNote && f.sizes[p.message] <= shortRequest):
		return requestWorth
	case p.voice == said && statesRule(l.text):
		return ruleWorth
	case p.voice == observed && f.wordings[l.wording].failure:
		return failureWorth * f.fade(int32(p.turn), 8)
	}
	return 0
}
