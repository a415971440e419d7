package proof

import (
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
)

func FuzzCredentials(f *testing.F) {
	f.Add("USERS = {\"admin\": \"pass-1\"}\nif 'user_id' in session: token: 'Bearer abc'\nrequest.headers['X-Api-Key']")
	f.Fuzz(func(t *testing.T, text string) {
		c := &credentials{scores: map[account]int{}, sessionKeys: map[string]any{}}
		if c.read(ir.NewText(text)); len(c.accounts(3)) > 3 {
			t.Fatal("more accounts than were asked for")
		}
		c.headers()
	})
}

func FuzzVet(f *testing.F) {
	f.Add("from app import find\n\ndef harness(value):\n    return find(value)\n")
	f.Add("const app = require('./app')\nfunction harness(value) { return app.find(value) }\n")
	f.Add("package app\n\nfunc harness(value string) { Find(value) }\n")
	f.Fuzz(func(t *testing.T, code string) {
		for name, language := range map[string]ir.Language{"a.py": ir.Python, "a.js": ir.JavaScript, "a.go": ir.Go} {
			file := lang.Parse(name, language, ir.NewText(code))
			if last, err := vet(file); err == nil && (!last.OK() || len(file.Errors) > 0) {
				t.Fatalf("%s passed unread", name)
			}
		}
	})
}
