package resolve_test

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

func TestOnlyALargeBundleIsLeftUnparsed(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{
		"page.js":   "import {a} from './bundle.js'\nimport {b} from './own.js'\na(); b()\n",
		"bundle.js": "export function a(){}" + strings.Repeat("a();", 20_000),
		"own.js":    "export function b(){}" + strings.Repeat("b();", 1000),
	}))
	for call := range p.Source("page.js").IR().Root().Find(ir.Call) {
		resolve.Of(p).Targets(call)
	}
	if bundle, own := p.Source("bundle.js").Parsed(), p.Source("own.js").Parsed(); bundle || !own {
		t.Errorf("parsed the bundle: %v; the small one: %v", bundle, own)
	}
}
