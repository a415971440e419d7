package model

import (
	"embed"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
)

//go:embed builtin
var builtin embed.FS

// Library gives each language its models, which are compiled on first use.
type Library struct {
	sets map[ir.Language]func() *Set
}

// Load reads a project's own models, which add to the built-in ones.
func Load(rules *policy.Policy) (*Library, error) {
	var own []*File
	for _, name := range rules.FilesIn("models") {
		file := &File{}
		if err := rules.Decode(name, file); err != nil {
			return nil, err
		}
		own = append(own, file)
	}
	library := &Library{sets: map[ir.Language]func() *Set{}}
	for _, language := range languages {
		library.sets[ir.Language(language)] = sync.OnceValue(func() *Set { return compile(language, own) })
	}
	return library, nil
}

// For returns the models of a subject language.
func (l *Library) For(language ir.Language) *Set { return l.sets[language]() }

func compile(language string, own []*File) *Set {
	set := newSet()
	for _, file := range slices.Concat(own, builtinFiles(language)) {
		if len(file.Language) > 0 && !slices.Contains(file.Language.names(), language) {
			continue
		}
		if err := file.addTo(set); err != nil {
			panic(err) // a project's files were validated as they were read, and ours are by a test
		}
	}
	return set
}

func builtinFiles(language string) []*File {
	var files []*File
	for _, folder := range []string{"builtin/" + language, "builtin/common"} {
		entries, _ := builtin.ReadDir(folder) // embedded, so it cannot fail
		for _, entry := range entries {
			text, _ := fs.ReadFile(builtin, folder+"/"+entry.Name())
			files = append(files, readPlain(string(text)))
		}
	}
	return files
}

// readPlain reads the YAML that the built-in models keep to: sections of entries
// with plain values, which may run over several lines. The YAML library would
// take a third of a hook's time. A test holds the two to the same result.
func readPlain(text string) *File {
	file := &File{}
	var section, entry, field reflect.Value
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' {
			continue
		}
		key, value, _ := strings.Cut(strings.TrimPrefix(content, "- "), ":")
		switch {
		case line[0] != ' ':
			section = fieldByKey(reflect.ValueOf(file).Elem(), key)
			continue
		case strings.HasPrefix(line, "     "):
			value = content
		case content[0] == '-':
			section.Set(reflect.Append(section, reflect.Zero(section.Type().Elem())))
			entry = section.Index(section.Len() - 1)
			fallthrough
		default:
			field = fieldByKey(entry, key)
		}
		if words, ok := field.Addr().Interface().(*Words); ok {
			*words = append(*words, strings.TrimSpace(value))
		} else {
			field.SetString(strings.TrimSpace(value))
		}
	}
	return file
}

func fieldByKey(record reflect.Value, key string) reflect.Value {
	field := record.FieldByName(strings.ToUpper(key[:1]) + key[1:])
	if !field.IsValid() {
		panic(fmt.Sprintf("a built-in model has the unknown key %q", key))
	}
	return field
}
