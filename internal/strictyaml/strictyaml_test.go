package strictyaml

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type step struct {
	Line
	Name  string `yaml:"name" required:"true"`
	Level string `yaml:"level" choices:"MUST,MAY"`
}

type sample struct {
	Version string            `yaml:"version"`
	Count   int               `yaml:"count"`
	Wait    time.Duration     `yaml:"wait"`
	On      *bool             `yaml:"on"`
	Env     map[string]string `yaml:"env"`
	Steps   []step            `yaml:"steps"`
}

func TestDecodeTakesFilesAsPeopleTypeThem(t *testing.T) {
	text := "\uFEFF---\r\nversion: 1.10\r\nwait: 90s\r\non: yes\r\nenv: {PORT: 80}\r\nsteps: {name: 测试, level: must}\r\n---\r\n"
	got := sample{Count: 3}
	if err := Decode("f.yaml", []byte(text), &got); err != nil {
		t.Fatal(err)
	}
	want := sample{"1.10", 3, 90 * time.Second, new(true), map[string]string{"PORT": "80"}, []step{{6, "测试", "MUST"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeMergesAnchors(t *testing.T) {
	var got sample
	err := Decode("f.yaml", []byte("steps:\n- &a {name: a, level: MAY}\n- {<<: *a, name: b}\n"), &got)
	if diff := cmp.Diff([]step{{2, "a", "MAY"}, {3, "b", "MAY"}}, got.Steps); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAMergedKeyIsReplacedWhole(t *testing.T) {
	var got []sample
	err := Decode("f.yaml", []byte("- &a {env: {A: a}, count: 1, version: a}\n- &b {count: 2, wait: 1s}\n- {<<: [*a, *b], env: {B: b}, version: null}"), &got)
	if want := (sample{Count: 1, Wait: time.Second, Env: map[string]string{"B": "b"}}); err != nil || !cmp.Equal(got[2], want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnAliasInsideItselfIsAnError(t *testing.T) {
	type tree struct {
		Parts []tree `yaml:"parts"`
	}
	for _, text := range []string{"&a {parts: *a}", "&a {<<: [*a, *a, *a, *a, *a, *a, *a, *a]}"} {
		if err := Decode("f.yaml", []byte(text), new(tree)); err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestErrorsNameFileLineAndChoices(t *testing.T) {
	for text, want := range map[string]string{
		"version: a\ncuont: 1":          `f.yaml:2: unknown key "cuont"; choose from version, count, wait, on, env, steps`,
		"steps:\n- name: a\n  level: x": `f.yaml:3: level cannot be "x"; choose from MUST, MAY`,
		"steps:\n- level: MAY":          `f.yaml:2: an item of steps lacks the key "name"`,
		"count: 1.5":                    `f.yaml:1: count must be a whole number, not "1.5"`,
		"wait: soon":                    `f.yaml:1: wait must be a duration such as 90s or 10m, not "soon"`,
		"wait: 30":                      `f.yaml:1: wait must be a duration such as 90s or 10m, not "30"`,
		"count: 1\ncount: 2":            `f.yaml:2: the key "count" is already given at line 1`,
		"count: 1\n---\ncount: 2":       `f.yaml:3: a second document starts here; the file holds only one`,
		"- a":                           `f.yaml:1: the file must be keys with values ("key: value"), not a list`,
	} {
		if err := Decode("f.yaml", []byte(text), new(sample)); err == nil || err.Error() != want {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("steps:\n- &a {name: a, level: MAY}\n- {<<: *a}\nenv: &e {<<: *e}\n")
	f.Add("steps:\n\t- name: [")
	f.Fuzz(func(t *testing.T, text string) {
		if err := Decode("f.yaml", []byte(text), new(sample)); err != nil && err.Error()[:7] != "f.yaml:" {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
