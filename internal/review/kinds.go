package review

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
)

// Kind is one of the two reviews.
type Kind string

// The reviews.
const (
	Architecture Kind = "architecture"
	Security     Kind = "security"
)

// Role returns the name of the agent that does the review.
func (k Kind) Role() string {
	if k == Security {
		return "security_reviewer"
	}
	return "architect"
}

// Checks returns the names of the gate's checks that answer a part of the review.
func (k Kind) Checks() []string {
	if k == Security {
		return []string{architecture.Check.Name, security.Check.Name, secrets.Check.Name}
	}
	return []string{architecture.Check.Name}
}

func architectureQuestions(items []architecture.Item) []Question {
	return lists.Map(items, func(item architecture.Item) Question {
		return Question{ID: item.Name, Question: item.NotReviewed, Facts: item.Facts}
	})
}

// owasp is the OWASP Top 10 of 2021, with those of each category's CWEs that rules report.
var owasp = [...]struct {
	id, question string
	cwe          []int
}{
	{"A01", "Broken access control: can anyone read or change what is not theirs?", []int{22, 200, 284, 285, 352, 601, 639, 862, 863}},
	{"A02", "Cryptographic failures: is sensitive data exposed in storage or in transit, or weakly protected?", []int{319, 321, 326, 327, 328, 329, 330, 338, 347, 759, 916}},
	{"A03", "Injection: can input change a query, a command, a template or a page?", []int{20, 77, 78, 79, 89, 90, 94, 95, 113, 643, 917, 943, 1336}},
	{"A04", "Insecure design: can the feature be abused as it is meant to work, by repetition, order or scale?", []int{209, 256, 312, 501, 522}},
	{"A05", "Security misconfiguration: does a setting or a default open more than is needed?", []int{489, 611, 614, 942, 1004}},
	{"A06", "Vulnerable and outdated components: is a new dependency unpinned, unmaintained or known to be unsafe?", nil},
	{"A07", "Identification and authentication failures: can a login, a session or a credential be guessed, reused or skipped?", []int{259, 287, 295, 306, 798}},
	{"A08", "Software and data integrity failures: is code or serialised data trusted without being verified?", []int{502, 915, 1321}},
	{"A09", "Security logging and monitoring failures: would an attack go unseen, or do logs leak or lie?", []int{117, 532}},
	{"A10", "Server-side request forgery: can a user make the server call an address of their choosing?", []int{918}},
}

var stride = [...]struct{ id, question string }{
	{"spoofing", "Can someone pass as another user or service"},
	{"tampering", "Can data be altered on its way or at rest"},
	{"repudiation", "Can someone deny what they did, for want of a record"},
	{"information-disclosure", "Can data reach someone who should not see it"},
	{"denial-of-service", "Can someone make it slow, costly or unavailable"},
	{"elevation-of-privilege", "Can someone gain rights that they were not given"},
}

func securityQuestions(threatAreas []string) []Question {
	var questions []Question
	for _, category := range owasp {
		questions = append(questions, Question{ID: category.id, Question: category.question})
	}
	if len(threatAreas) > 0 {
		for _, threat := range stride {
			questions = append(questions, Question{ID: threat.id, Question: threat.question + ", in " + strings.Join(threatAreas, " or ") + "?"})
		}
	}
	return questions
}

// categoryOf files a rule's finding, under insecure design if nowhere else.
func categoryOf(f finding.Finding) string {
	for _, cwe := range f.CWE {
		for _, category := range owasp {
			if slices.Contains(category.cwe, cwe) {
				return category.id
			}
		}
	}
	return "A04"
}
