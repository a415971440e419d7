package flow_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
)

// times repeats a text, with the count for each "#" and the next count for each "@".
func times(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i+1)).Replace(text))
	}
	return all.String()
}

const (
	// view opens a handler in which x is request data.
	view = "def view(request):\n x = request.GET['a']\n"
	// runIt is the one sink that request data reaches in each program.
	runIt = "os.system(x)\n"
)

// pastBounds returns programs in which request data reaches a command only past one of the engine's bounds.
func pastBounds() map[string]string {
	long := times(60, " log(1, 2)\n")                  // makes a function too large for many runs
	busy := times(500, " log("+times(110, "1,")+")\n") // passes the steps after which summaries answer early
	modal := "def f(x, mode):\n if mode == 'raw': " + runIt
	return map[string]string{
		"functions in a table": times(20, "def f#(x): pass\n") + "def last(x): " + runIt +
			view + " {" + times(20, "'#': f#, ") + "'z': last}[load()](x)\n",
		"records in a list":  view + " for r in [" + times(80, "{'a': '#'}, ") + "{'a': x}]: os.system(r['a'])\n",
		"library functions":  "import math\n" + view + " [math.sin, math.cos, math.tan, math.exp, math.log, os.system][load()](x)\n",
		"fields in a record": view + " os.system(str({" + times(9, "'k#': {"+times(40, "'f#': 1, ")+"}, ") + "'z': {'a': x}}))\n",
		"data behind checked data": view + " d = {" + times(20, "'k#': request.GET['k#'], ") + "'z': x}\n" +
			times(20, " if not d['k#'].isalnum(): return\n") + " os.system(str(d))\n",
		"data behind quoted data": "import html\n" + view + " os.system(" + times(20, "shlex.quote(request.GET['k#']) + ") + "html.escape(x))\n",
		"a long format":           view + " os.system(('" + strings.Repeat("a ", 300) + "' + '{name}').format(name=x))\n",
		"assignments to a field": "class A:\n" + times(12, " def m#(self): self.x = '#'\n") +
			" def read(self): self.x = request.args['a']\n def run(self): os.system(self.x)\n",
		"globals that copy each other": "g0 = request.args['a']\n" + times(12, "g@ = g#\n") + "def run(): os.system(g12)\n",
		"implementations": "class Base:\n def run(self, x): pass\n" + times(30, "class C#(Base):\n def run(self, x): pass\n") +
			"class Z(Base):\n def run(self, x): " + runIt + "def use(b: Base):\n b.run(request.args['a'])\n",
		"dependencies": "from fastapi import FastAPI, Depends\napp = FastAPI()\ndef d0(q: str): return q\n" +
			times(6, "def d@(q = Depends(d#)): return q\n") + "@app.get('/')\ndef route(x = Depends(d6)): " + runIt,

		"sets of constants":      modal + view + times(100, " f(x, '#')\n") + " f(x, 'raw')\n",
		"constants by keyword":   modal + long + view + times(100, " f(x, mode='#')\n") + " f(x, mode='raw')\n",
		"constants in a record":  "def f(x, o):\n if o['mode'] == 'raw': " + runIt + long + view + times(100, " f(x, {'mode': '#'})\n") + " f(x, {'mode': 'raw'})\n",
		"constants in recursion": "def f(x, n):\n if n == 0: " + runIt + " else: f(x, n=n - 1)\n" + view + " f(x, n=9)\n",
		"a guard on a summary": "def get(d, k): return d.get(k)\ndef view(request):\n" + times(100, " f# = get(request.GET, 'f#')\n") +
			" if f98 == 'a': os.system(f99)\n",
		"callbacks": "def f(g, x): g(x)\ndef a(x): pass\ndef b(x): " + runIt + view + times(100, " f(a, x)\n") + " f(b, x)\n",
		"receivers": "class A:\n def go(self, x): self.run(x)\n def run(self, x): pass\nclass B(A):\n def run(self, x): " + runIt +
			view + times(100, " A().go(x)\n") + " B().go(x)\n",
		"captured data":             view + " y = 'a'\n def g(): return y\n" + times(100, " g()\n") + " y = x\n os.system(g())\n",
		"arguments that are filled": "def put(o, x): o['a'] = x\n" + view + times(100, " put({}, x)\n") + " o = {}\n put(o, x)\n os.system(o['a'])\n",
		"other fields":              "def f(o): os.system(o['a'])\n" + view + times(100, " f({'a': load(), 'b': x})\n") + " f({'a': x, 'b': load()})\n",

		"arguments that are filled again": "def put(o, x): o.append(x)\n" + view + times(100, " put([], x)\n") + " o = []\n put(o, x)\n os.system(o[0])\n",
		"globals that are filled":         "g = {}\ndef put(x): g['a'] = x\n" + view + " if load():\n" + times(100, "  put(x)\n") + "  return\n put(x)\n os.system(g['a'])\n",
		"sources that are read":           "def read(k): return request.args[k]\ndef run(request):\n" + times(50, " if not read('k#').isalnum(): return\n") + " os.system(read('z'))\n",

		"constants after much work":     modal + view + " f(x, 'a')\n" + busy + " f(x, 'raw')\n",
		"a constructor after much work": "class A:\n def __init__(self, x): self.x = x\n" + view + " A(x)\n" + busy + " os.system(A(x).x)\n",
		"a source after much work":      "def read(): return request.args['a']\ndef run(request):\n" + busy + " os.system(read())\n",
		"a closure after much work":     view + " def g(): return x\n" + busy + " os.system(g())\n",

		"passes of a loop": view + times(9, " v# = ''\n") + " while load():\n  os.system(v0)\n" + times(8, "  v# = v@\n") + "  v8 = x\n",
		"a loop deep in calls": times(12, "def f#(x): f@(x)\n") + "def f12(x):\n first = True\n for i in load():\n  if not first: " + runIt +
			"  first = False\n" + view + " f0(x)\n",
	}
}

func TestRequestDataIsFollowedPastEachBound(t *testing.T) {
	for name, program := range pastBounds() {
		result := analyse(t, "a.py", map[string]string{"a.py": imports + program})
		found := slices.ContainsFunc(result.Flows, func(f flow.Flow) bool { return f.Origin == model.Request && f.Class == model.Command })
		if !found || result.CutShort != "" {
			t.Errorf("%s: found %v, cut short by %q", name, found, result.CutShort)
		}
	}
}

func TestEveryIncludedTemplateIsRead(t *testing.T) {
	files := map[string]string{
		"a.py":               "from flask import render_template\n" + view + " return render_template('t0.html', x=x)\n",
		"templates/t50.html": "{{ x|safe }}",
	}
	for i := range 50 {
		files[fmt.Sprintf("templates/t%d.html", i)] = fmt.Sprintf(`{%% include "t%d.html" %%}`, i+1)
	}
	if flows := analyse(t, "a.py", files).Flows; len(flows) != 1 {
		t.Errorf("got %d flows", len(flows))
	}
}

// chain returns functions f0 to fN, each of which calls the next as body says.
func chain(length int, body string) map[string]string {
	var code strings.Builder
	code.WriteString(imports + "def view():\n    f0(request.args['a'])\n")
	for i := range length {
		fmt.Fprintf(&code, "def f%d(x):\n    %s\n", i, strings.ReplaceAll(body, "next", fmt.Sprint("f", i+1)))
	}
	fmt.Fprintf(&code, "def f%d(cmd):\n    os.system(cmd)\n", length)
	return map[string]string{"a.py": code.String()}
}

func TestSummariesKeepDoublingCallsLinear(t *testing.T) {
	result := analyse(t, "a.py", chain(40, "return next(x) + next(x)"))
	if len(result.Flows) != 1 || result.CutShort != "" {
		t.Errorf("got %d flows, cut short by %q", len(result.Flows), result.CutShort)
	}
}

func TestABoundThatIsHitIsReported(t *testing.T) {
	if result := analyse(t, "a.py", chain(60, "next(x)")); !strings.Contains(result.CutShort, "nested calls") {
		t.Errorf("cut short by %q", result.CutShort)
	}
}

func TestLongAndDeepCodeIsFollowed(t *testing.T) {
	var loops strings.Builder
	for depth := range 40 {
		fmt.Fprintf(&loops, "%sfor i%d in range(9):\n", strings.Repeat(" ", depth+1), depth)
	}
	for name, body := range map[string]string{
		"sum":      " os.system(x" + strings.Repeat(" + 'a'", 5000) + ")",
		"branches": strings.Repeat(" if load(): x = x + 'a'\n", 3000) + " os.system(x)",
		"loops":    loops.String() + strings.Repeat(" ", 41) + "x = x + 'a'; os.system(x)",
	} {
		result := analyse(t, "a.py", map[string]string{"a.py": imports + "def view():\n x = request.args['a']\n" + body + "\n"})
		if len(result.Flows) != 1 || result.CutShort != "" {
			t.Errorf("%s: got %d flows, cut short by %q", name, len(result.Flows), result.CutShort)
		}
	}
}

func TestAGetterKeepsFieldsApartAfterMuchWork(t *testing.T) {
	program := "class Filter:\n def __init__(self, part, text): self.part, self.text = part, text\n def first(self): return self.part\n" +
		view + " a, b = Filter(x, x), Filter('id', x)\n" + times(500, " log("+times(110, "1,")+")\n") +
		" a.first()\n" + times(3, " os.system(b.first())\n")
	for _, found := range analyse(t, "a.py", map[string]string{"a.py": imports + program}).Flows {
		t.Errorf("line %d: the text reached the command", found.Line)
	}
}

func TestAValidatorStillVouchesAfterItsSummaryTakesOver(t *testing.T) {
	var code strings.Builder
	code.WriteString(imports + "def is_word(text):\n    return text.isalnum()\ndef view():\n")
	for i := range 100 {
		fmt.Fprintf(&code, "    a = request.args['a%d']\n    if is_word(a):\n        os.system('ls ' + a)\n", i)
	}
	code.WriteString("    os.system('ls ' + request.args['b'])\n")
	if flows := analyse(t, "a.py", map[string]string{"a.py": code.String()}).Flows; len(flows) != 1 {
		t.Errorf("got %d flows, want only the unchecked one", len(flows))
	}
}

func TestACostlyEntryPointIsStillFollowedAndSaysSo(t *testing.T) {
	busy := times(10000, " log("+times(110, "1,")+")\n")
	program := imports + "def same(x): return x.strip()\n" + view + busy + " os.system(same(same(same(x))))\n"
	if result := analyse(t, "a.py", map[string]string{"a.py": program}); len(result.Flows) != 1 || !result.Coarse || result.CutShort != "" {
		t.Errorf("got %d flows, coarse %v, cut short by %q", len(result.Flows), result.Coarse, result.CutShort)
	}
}
