package citation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
)

// Dossier is the texts that a model is shown and may cite, with their secrets masked.
type Dossier struct{ exhibits []exhibit }

type exhibit struct {
	path          string
	before, after *ir.Text // before is nil unless it is a changed file
}

// maxEvidence is about 100,000 tokens. More would be judged on a part, unawares.
const maxEvidence = 400 << 10

// Show adds a whole text.
func (d *Dossier) Show(path, text string) {
	d.exhibits = append(d.exhibits, exhibit{path: path, after: ir.NewText(redact.File(path, text))})
}

// ShowChange adds a change, less lock files and vendored code, and counts its lines.
func (d *Dossier) ShowChange(before, after *project.Project, change repo.Change) (added, removed int) {
	for _, file := range change {
		if layout.IsLock(file.Path()) || layout.IsVendored(file.Path()) {
			continue
		}
		e := exhibit{file.Path(), masked(before, file.Old), masked(after, file.New)}
		for _, hunk := range repo.Hunks(e.before.Source, e.after.Source) {
			added, removed = added+hunk.NewEnd-hunk.NewStart, removed+hunk.OldEnd-hunk.OldStart
		}
		d.exhibits = append(d.exhibits, e)
	}
	return added, removed
}

func masked(p *project.Project, path string) *ir.Text {
	if path == "" {
		return ir.NewText("")
	}
	return ir.NewText(redact.File(path, p.Source(path).Text().Source))
}

// Evidence returns every text, numbered and fenced.
func (d *Dossier) Evidence() (string, error) {
	const linesAround = 12
	var out strings.Builder
	for _, e := range d.exhibits {
		if e.before == nil {
			out.WriteString(Fence(e.path, Numbered(e.after, 1, e.after.LineCount())))
		} else {
			out.WriteString(Fence(e.path, Changed(e.before, e.after, linesAround)))
		}
		if out.Len() > maxEvidence {
			return "", fmt.Errorf("the evidence is over %d KiB at %s; judge it in parts", maxEvidence>>10, e.path)
		}
	}
	return out.String(), nil
}

// Verify moves a citation onto the line of its quote, or says why it cannot.
func (d *Dossier) Verify(cited *Citation) error {
	index := slices.IndexFunc(d.exhibits, func(e exhibit) bool { return e.path == cited.Path })
	if index < 0 {
		return fmt.Errorf("%q is not the path of any evidence", cited.Path)
	}
	line, found := d.exhibits[index].locate(*cited)
	if !found {
		return fmt.Errorf("%q does not stand at %s:%d", cited.Quote, cited.Path, cited.Line)
	}
	cited.Line = line
	return nil
}

// locate looks in the text as it is, and then as it was. Removed lines are shown without
// numbers, so one may be cited by its old number, or by the place where it is missing.
func (e exhibit) locate(cited Citation) (line int, found bool) {
	if line, found = cited.Locate(e.after); found || e.before == nil {
		return line, found
	}
	if line, found = cited.Locate(e.before); found {
		return line, true
	}
	for _, hunk := range repo.Hunks(e.before.Source, e.after.Source) {
		if cited.Line < hunk.NewStart-Slack || cited.Line > hunk.NewEnd+Slack {
			continue
		}
		for old := hunk.OldStart; old < hunk.OldEnd; old++ {
			if cited.startsOn(e.before, old) {
				return max(1, min(hunk.NewStart, e.after.LineCount())), true
			}
		}
	}
	return 0, false
}
