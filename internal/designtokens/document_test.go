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
