package designtokens

import (
	"testing"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

func TestATokenFileWithACommentIsNamed(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{"tokens.json": "// exported\n" + `{"a":{"$type":"color","$value":"#112233"}}`}))
	if _, unchecked := Find(p, []*project.Source{p.Source("tokens.json")}); len(unchecked) != 1 {
		t.Errorf("unchecked: %v", unchecked)
	}
}

func TestTokensThatHoldThemselvesEnd(t *testing.T) {
	for name, text := range map[string]string{
		"tokens.json":        `{"ink": {"$type": "color", "$value": "#111"}, "body": {"$type": "typography", "$value": {"fontFamily": "{body}"}}}`,
		"tailwind.config.js": "const a = [a], b = {c: b, d: b, e: b, f: b, g: b, h: b, i: b}; export default {theme: {colors: {ink: '#111'}, fontSize: a, spacing: b}}",
	} {
		p := project.New(repo.Memory(map[string]string{name: text}))
		if set, _ := Find(p, []*project.Source{p.Source(name)}); len(set) != 1 || len(set[0].Tokens) != 1 {
			t.Errorf("%s: %+v", name, set)
		}
	}
}
