package symbolic_test

import (
	"testing"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

func TestAMethodNamedAfterItsDecoratorIsTracedToTheEnd(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{"schema.py": "def post_load(f): return f\n", "tests/test_a.py": `from schema import post_load
def test_hook():
    class A:
        @post_load
        def post_load(self): pass
    assert A().post_load() is None
`}))
	trace := symbolic.NewTracer(resolve.Of(p)).Trace(testmodel.Tests(p.Source("tests/test_a.py").IR())[0])
	if trace.Partial || len(trace.Checks) != 1 {
		t.Errorf("partial: %v, with %d checks", trace.Partial, len(trace.Checks))
	}
}
