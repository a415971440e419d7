package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
)

const (
	reviewPrefix = "r-"
	// reviewDigits keeps an author from finding two changes with one id.
	reviewDigits = 32
	reviewFormat = 1
)

// Acceptance is a person's yes to a review.
type Acceptance struct {
	ID      string    `json:"id"`
	By      string    `json:"by"`
	At      time.Time `json:"at,omitzero"`
	Comment string    `json:"comment,omitempty"`
}

// storedReview is a review that was asked for on this machine.
type storedReview struct {
	Format   int         `json:"format"`
	Reasons  []string    `json:"reasons"`
	Accepted *Acceptance `json:"accepted,omitempty"`
}

// decide lets the strictest gate win, unless all that it asks is accepted.
func (s *Subject) decide(v *Verdict) error {
	v.Decision = Approve
	content := []string{v.Policy}
	review := storedReview{Format: reviewFormat}
	for _, gate := range v.Failing() {
		v.Decision = v.Decision.Stricter(gate.Decision)
		content = append(content, digest(append([]string{gate.Name}, slices.Sorted(slices.Values(gate.content))...)...))
		review.Reasons = append(review.Reasons, gate.Reason)
	}
	if v.Decision != Review || s.Project.Partial {
		return nil
	}
	v.ReviewID = reviewPrefix + digest(content...)[:reviewDigits]
	if slices.Contains(s.Options.Accept, v.ReviewID) {
		v.Decision, v.Accepted = Approve, &Acceptance{ID: v.ReviewID, By: "--accept"}
		return nil
	}
	stored, err := readReview(v.ReviewID)
	if errors.Is(err, persist.ErrNewer) {
		return err
	}
	if err != nil {
		_ = writeReview(v.ReviewID, review) // CI may have no home; --accept needs none
	} else if stored.Accepted != nil {
		v.Decision, v.Accepted = Approve, stored.Accepted
	}
	return nil
}

// IsReviewID tells the id of a review from that of a run.
func IsReviewID(id string) bool {
	digits, ok := strings.CutPrefix(id, reviewPrefix)
	return ok && len(digits) == reviewDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

// Accept accepts, on this machine, a review that a check here has asked for. It
// returns the reasons for which it was asked.
func Accept(id, by, comment string) (reasons []string, err error) {
	if !IsReviewID(id) {
		return nil, fmt.Errorf("%q is not a review id; `lingflow check` prints one with a review verdict", id)
	}
	review, err := readReview(id)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no check on this machine has asked for review %s; run that `lingflow check` here first", id)
	} else if err != nil {
		return nil, err
	}
	review.Accepted = &Acceptance{id, by, time.Now().UTC().Truncate(time.Second), comment}
	return review.Reasons, writeReview(id, review)
}

func reviewFile(id string) (string, error) {
	state, err := userconfig.StateDir()
	return filepath.Join(state, "reviews", id+".json"), err
}

func readReview(id string) (review storedReview, err error) {
	file, err := reviewFile(id)
	if err == nil {
		err = persist.Read(file, reviewFormat, &review)
	}
	return review, err
}

func writeReview(id string, review storedReview) error {
	file, err := reviewFile(id)
	if err != nil {
		return err
	}
	return persist.Write(file, review)
}
