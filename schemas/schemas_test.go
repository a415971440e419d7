// Package schemas holds JSON Schemas of the files that users write. Its test
// generates them from the types that read those files.
package schemas

import (
	"encoding"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

type userConfig struct {
	Agents   agent.Settings    `yaml:"agents"`
	Sandbox  sandbox.Settings  `yaml:"sandbox"`
	Database database.Settings `yaml:"database"`
}

var files = []struct {
	name, title string
	reader      reflect.Type
}{
	{"constitution", ".lingflow/constitution.yaml", reflect.TypeFor[policy.Constitution]()},
	{"security", ".lingflow/policies/security.yaml", reflect.TypeFor[policy.Security]()},
	{"testing", ".lingflow/testing.yaml", reflect.TypeFor[testrun.Config]()},
	{"run", ".lingflow/run.yaml", reflect.TypeFor[workflow.Settings]()},
	{"workflow", ".lingflow/workflows/NAME.yaml", reflect.TypeFor[graph.File]()},
	{"tasks", "a file of tasks", reflect.TypeFor[schedule.File]()},
	{"config", "the user's config.yaml", reflect.TypeFor[userConfig]()},
}

func TestSchemasAreCurrent(t *testing.T) {
	for _, file := range files {
		definitions := object{}
		schema := structure(file.reader, definitions)
		schema["$schema"], schema["title"] = "https://json-schema.org/draft/2020-12/schema", "lingflow: "+file.title
		if len(definitions) > 0 {
			schema["$defs"] = definitions
		}
		want, _ := json.MarshalIndent(schema, "", "  ")
		want = append(want, '\n')
		name := file.name + ".schema.json"
		if os.Getenv("LINGFLOW_UPDATE") != "" {
			if err := os.WriteFile(name, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(name); string(got) != string(want) {
			t.Errorf("%s is out of date; run: LINGFLOW_UPDATE=1 go test ./schemas", name)
		}
	}
}

func TestSchemasAgreeWithTheReaders(t *testing.T) {
	presets, _ := filepath.Glob("../internal/workflow/presets/*.yaml")
	if len(presets) == 0 {
		t.Fatal("no presets")
	}
	for _, preset := range presets {
		text, _ := os.ReadFile(preset)
		if err := validate(t, "workflow", string(text)); err != nil {
			t.Errorf("%s: %v", preset, err)
		}
	}
	for _, test := range []struct {
		schema, text string
		valid        bool
	}{
		{"constitution", "version: 1.0\nprinciples: [{id: A, cwe: CWE-89, level: MUST}, {id: B, cwe: [79, CWE-80]}]", true},
		{"constitution", "principles: [{name: no id}]", false},
		{"security", "deployment_gates: [{test_coverage_min: 80}, {must_principles_compliance: 100%}]", true},
		{"security", "validation_levels: [taste]", false},
		{"run", "keep_specs: false\nreview:", true},
		{"run", "keep_spec: false", false},
		{"config", "agents: {default: claude, timeout: 10m}", true},
		{"workflow", "workflow: {steps: [{parallel: [{agent: coder, max_retries: many}]}]}", false},
	} {
		if err := validate(t, test.schema, test.text); (err == nil) != test.valid {
			t.Errorf("%s: %q: got %v", test.schema, test.text, err)
		}
	}
}

func validate(t *testing.T, name, text string) error {
	t.Helper()
	var schema jsonschema.Schema
	var value any
	raw, _ := os.ReadFile(name + ".schema.json")
	if err := json.Unmarshal(raw, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(value)
}

type object = map[string]any

// describe follows the rules of package strictyaml.
func describe(of reflect.Type, choices string, definitions object) object {
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return describe(of.Elem(), choices, definitions)
	case of == reflect.TypeFor[yaml.Node]():
		return object{}
	case of == reflect.TypeFor[time.Duration]():
		return typed("string")
	case kind == reflect.String && choices != "":
		return object{"enum": strings.Split(choices, ",")}
	case kind == reflect.String, reflect.PointerTo(of).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return typed("string", "number")
	case kind == reflect.Struct:
		if definitions[of.Name()] == nil {
			definitions[of.Name()] = object{} // it may hold itself
			definitions[of.Name()] = structure(of, definitions)
		}
		return object{"$ref": "#/$defs/" + of.Name()}
	case kind == reflect.Slice:
		item := describe(of.Elem(), choices, definitions)
		return object{"anyOf": []object{{"type": "array", "items": item}, item}}
	case kind == reflect.Map:
		schema := typed("object")
		schema["additionalProperties"] = describe(of.Elem(), "", definitions)
		if choices != "" {
			schema["propertyNames"] = describe(of.Key(), choices, definitions)
		}
		return schema
	case kind == reflect.Bool:
		return typed("boolean")
	case kind == reflect.Float64:
		return typed("number")
	}
	return typed("integer")
}

func typed(types ...string) object { return object{"type": append(types, "null")} }

func structure(of reflect.Type, definitions object) object {
	schema, properties := typed("object"), object{}
	var required []string
	for _, field := range reflect.VisibleFields(of) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if key == "" || key == "-" {
			continue
		}
		properties[key] = describe(field.Type, field.Tag.Get("choices"), definitions)
		if field.Tag.Get("required") != "" {
			required = append(required, key)
			schema["required"] = required
		}
	}
	schema["properties"], schema["additionalProperties"] = properties, false
	return schema
}
