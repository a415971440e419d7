package audit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/audit/proof"
)

// Replayed is what one saved proof says of the project as it is now.
type Replayed struct {
	Proof string `json:"proof"`
	Rule  string `json:"rule"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	// Result is "pass" once the flaw is fixed, "fail" while it is there, and else "inconclusive".
	Result string `json:"result"`
	Detail string `json:"detail"`
}

// The results of a replay.
const (
	Pass         = "pass"
	Fail         = "fail"
	Inconclusive = "inconclusive"
)

// Replay runs the proofs in options.ProofDir, which may also be one proof's file.
func Replay(ctx context.Context, options Options) ([]Replayed, error) {
	subject, err := options.open(ctx)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	place, err := options.proofDir(subject.Checkout.Root)
	if err != nil {
		return nil, err
	}
	files := proofFiles(place)
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no proof in %s; save some with: lingflow audit --prove", place)
	}
	proofs := make([]*proof.Proof, len(files))
	for index, file := range files {
		if proofs[index], err = proof.Load(file); err != nil {
			return nil, err
		}
	}
	outcomes, err := proof.Replay(ctx, subject, proofs, func(done int) { options.progress("replaying", done, len(proofs)) })
	replayed := make([]Replayed, len(outcomes))
	for index, outcome := range outcomes {
		p := proofs[index]
		result := map[proof.State]string{proof.Proven: Fail, proof.Withstood: Pass, proof.Untried: Inconclusive}[outcome.State]
		replayed[index] = Replayed{Proof: files[index], Rule: p.Rule, Path: p.Path, Line: p.Line, Result: result, Detail: outcome.Detail}
	}
	return replayed, err
}

func proofFiles(place string) (files []string) {
	if info, err := os.Stat(place); err == nil && !info.IsDir() {
		return []string{place}
	}
	entries, _ := os.ReadDir(place) // the caller says that there is none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			files = append(files, filepath.Join(place, entry.Name()))
		}
	}
	return files
}
