package secrets_test

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/testenv"
)

// fixtures fills in the random parts of testdata, so that no key is committed.
func fixtures(t *testing.T, lineEnding string) string {
	t.Helper()
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	random, filled := rand.New(rand.NewPCG(3, 4)), map[string]string{}
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, archive := range archives {
		files := checktest.Load(t, archive)
		for _, path := range slices.Sorted(maps.Keys(files)) {
			text := regexp.MustCompile(`«\d+»`).ReplaceAllStringFunc(files[path], func(mark string) string {
				size, _ := strconv.Atoi(strings.Trim(mark, "«»"))
				key := make([]byte, size)
				for i := range key {
					key[i] = alphabet[random.IntN(len(alphabet))]
				}
				return string(key)
			})
			filled[path] = strings.ReplaceAll(text, "\n", lineEnding)
		}
	}
	return testenv.Folder(t, filled)
}

func TestFixtures(t *testing.T) {
	checktest.Run(t, secrets.Check, fixtures(t, "\n"))
	checktest.Run(t, secrets.Check, fixtures(t, "\r\n"))
}

func TestWhatIsFoundIsMaskedAndNeverQuoted(t *testing.T) {
	files := checktest.Load(t, fixtures(t, "\n"))
	found := checktest.Judge(t, secrets.Check, files).Findings
	if len(found) == 0 {
		t.Fatal("no findings")
	}
	for _, f := range found {
		cut := func(text string) string {
			return string([]rune(strings.Split(text, "\n")[f.Line-1])[f.Column-1 : f.EndColumn-1])
		}
		if f.EndLine != f.Line {
			continue
		}
		if masked := cut(redact.File(f.Path, files[f.Path])); strings.Trim(masked, "* ") != "" {
			t.Errorf("%s:%d shows %q", f.Path, f.Line, masked)
		}
		if secret := cut(files[f.Path]); secret != "secret" && strings.Contains(f.Message, secret) {
			t.Errorf("%s:%d: the message quotes the secret: %s", f.Path, f.Line, f.Message)
		}
	}
}

func TestAnAWSKeyIDIsPublicOnlyInALink(t *testing.T) {
	id := "AKIA" + "J4QW7ZP2M5XT6RNB"
	for lead, want := range map[string]int{
		"https://shop.test/item?SubscriptionId=": 0, "https://files.test/a?x=1&amp;AWSAccessKeyId=": 0, "https://files.test/a?X-Amz-Credential=": 0,
		"AWSAccessKeyId=": 1, "https://api.test/?key=": 1,
	} {
		if found := checktest.Judge(t, secrets.Check, map[string]string{"page.html": lead + id + "\n"}).Findings; len(found) != want {
			t.Errorf("after %s: %d findings, want %d", lead, len(found), want)
		}
	}
}
