package check

import (
	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/finding"
)

// WriteResult encodes what a check's File gave, for the cache.
func WriteResult(w *cache.Writer, result Result) {
	cache.WriteList(w, result.Findings, writeFinding)
	cache.WriteList(w, result.Examined, func(w *cache.Writer, e finding.Examined) {
		w.Int(e.CWE)
		w.String(e.Path)
		w.Int(e.Line)
	})
	cache.WriteList(w, result.Unchecked, func(w *cache.Writer, u finding.Unchecked) {
		w.String(u.Path)
		w.String(u.Reason)
	})
	cache.WriteList(w, result.NotChecked, (*cache.Writer).String)
	w.Raw(result.Facts)
}

// ReadResult decodes what [WriteResult] wrote.
func ReadResult(r *cache.Reader) Result {
	return Result{
		Findings: cache.ReadList(r, readFinding),
		Examined: cache.ReadList(r, func(r *cache.Reader) finding.Examined {
			return finding.Examined{CWE: r.Int(), Path: r.String(), Line: r.Int()}
		}),
		Unchecked: cache.ReadList(r, func(r *cache.Reader) finding.Unchecked {
			return finding.Unchecked{Path: r.String(), Reason: r.String()}
		}),
		NotChecked: cache.ReadList(r, (*cache.Reader).String),
		Facts:      r.Raw(),
	}
}

func writeFinding(w *cache.Writer, f finding.Finding) {
	for _, text := range []string{f.Rule, f.Message, f.Fix, f.Before, f.After, f.Principle, f.Scope} {
		w.String(text)
	}
	w.Int(int(f.Severity))
	cache.WriteList(w, f.CWE, (*cache.Writer).Int)
	writePlace(w, f.Place)
	cache.WriteList(w, f.Flow, writeStep)
	cache.WriteList(w, f.Related, writeStep)
}

func readFinding(r *cache.Reader) finding.Finding {
	return finding.Finding{
		Rule: r.String(), Message: r.String(), Fix: r.String(), Before: r.String(), After: r.String(), Principle: r.String(), Scope: r.String(),
		Severity: finding.Severity(r.Int()),
		CWE:      cache.ReadList(r, (*cache.Reader).Int),
		Place:    readPlace(r),
		Flow:     cache.ReadList(r, readStep),
		Related:  cache.ReadList(r, readStep),
	}
}

func writeStep(w *cache.Writer, step finding.Step) {
	writePlace(w, step.Place)
	w.String(step.Note)
}

func readStep(r *cache.Reader) finding.Step {
	return finding.Step{Place: readPlace(r), Note: r.String()}
}

func writePlace(w *cache.Writer, place finding.Place) {
	w.String(place.Path)
	for _, n := range []int{place.Line, place.Column, place.EndLine, place.EndColumn} {
		w.Int(n)
	}
}

func readPlace(r *cache.Reader) finding.Place {
	return finding.Place{Path: r.String(), Line: r.Int(), Column: r.Int(), EndLine: r.Int(), EndColumn: r.Int()}
}
