package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/report"
)

// Evidence adds what lingflow itself has measured.
func (p *Prompt) Evidence(ctx context.Context) error {
	var verdict *gate.Verdict
	var criteria []Evidence
	if err := errors.Join(p.step.Artifact(ctx, ArtifactVerdict, &verdict), p.step.Artifact(ctx, ArtifactCriteria, &criteria)); err != nil || verdict == nil {
		return err
	}
	var text strings.Builder
	if err := report.Text(&text, verdict, report.DefaultLimit); err != nil {
		return err
	}
	p.Quote(compress.Findings, "The gate's stored verdict, with the test results", text.String())
	var rows, unchecked []string
	for _, row := range criteria {
		rows = append(rows, row.Label()+": "+row.Describe())
	}
	for _, row := range verdict.Principles {
		if row.Status == gate.NotChecked && (row.Level == policy.Must || !row.BuiltIn) {
			unchecked = append(unchecked, fmt.Sprintf("%s (%s) %s: %s", row.ID, row.Level, row.Name, row.Constraint))
		}
	}
	p.List("Each criterion's tests", rows)
	p.add(compress.Compliance, "Principles that no rule has checked, and that are yours to judge", bulleted(unchecked), false)
	return nil
}
