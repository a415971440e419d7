package steps

import "testing"

func TestOnlyAReasonIsADispute(t *testing.T) {
	for answer, want := range map[string]string{
		"Done.\n**DISPUTE:** test_two wants 7": "test_two wants 7",
		`{"dispute": "bad"}`:                   "bad",
		`{"dispute": "None."}`:                 "",
		`{"dispute": false}`:                   "",
		`{"dispute": null}`:                    "",
		`{"dispute": []}`:                      "",
		"DISPUTE: N/A":                         "",
		"I have no DISPUTE: all is well":       "",
	} {
		if got := disputeIn(answer); got != want {
			t.Errorf("%s: got %q, want %q", answer, got, want)
		}
	}
}
