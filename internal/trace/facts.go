package trace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/compress/jsontext"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// Dir holds what people enter, in a file for each requirement.
const Dir = spec.Dir + "/trace"

// Format is the version of those files, and of stored measurements.
const Format = 1

// attributes has git keep both sides' lines in a merge, which is right since each stands alone.
const attributes = "*.yaml merge=union\n"

// Fact is one line of a requirement's file.
type Fact struct {
	Line strictyaml.Line

	Format      int    `yaml:"format"`
	Title       string `yaml:"title"`
	Status      Status `yaml:"status"`
	Parent      string `yaml:"parent"`
	DependsOn   string `yaml:"depends_on"`
	Test        string `yaml:"test"`
	Code        string `yaml:"code"`
	Task        string `yaml:"task"`
	Commit      string `yaml:"commit"`
	Branch      string `yaml:"branch"`
	PullRequest string `yaml:"pull_request"`
	// Criterion narrows a test to one criterion.
	Criterion string `yaml:"criterion"`
}

// pairs returns the keys that are set, with their values.
func (f Fact) pairs() [][2]string {
	return slices.DeleteFunc([][2]string{
		{"title", f.Title}, {"status", string(f.Status)}, {"parent", f.Parent}, {"depends_on", f.DependsOn}, {"test", f.Test},
		{"code", f.Code}, {"task", f.Task}, {"commit", f.Commit}, {"branch", f.Branch}, {"pull_request", f.PullRequest}, {"criterion", f.Criterion},
	}, func(pair [2]string) bool { return pair[1] == "" })
}

// singleKey returns the fact's key if a requirement has only one such.
func (f Fact) singleKey() string {
	if f.Title == "" && f.Status == "" && f.Parent == "" {
		return ""
	}
	return f.pairs()[0][0]
}

func (f Fact) same(other Fact) bool { return slices.Equal(f.pairs(), other.pairs()) }

// Validate implements [strictyaml.Validator].
func (f *Fact) Validate() error {
	for _, value := range []*string{&f.Title, &f.Parent, &f.DependsOn, &f.Test, &f.Code, &f.Task, &f.Commit, &f.Branch, &f.PullRequest, &f.Criterion} {
		*value = strings.TrimSpace(*value)
	}
	f.Status = Status(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(string(f.Status))))
	f.Criterion = strings.ToUpper(f.Criterion)
	keys := len(f.pairs()) + min(f.Format, 1)
	switch {
	case f.Criterion != "" && f.Test == "":
		return errors.New("a criterion goes with a test")
	case keys > 1 && (keys > 2 || f.Criterion == ""):
		return errors.New("each fact is a list item of its own, so that the file merges well: open each line with \"- \"")
	case f.Status == Verified:
		return errors.New("only passing tests make a requirement verified; run: lingflow trace --tests")
	case !slices.Contains([]Status{"", Draft, Approved, InProgress, Implemented, Released, Cancelled}, f.Status):
		return fmt.Errorf("%q is no status; choose from draft, approved, in_progress, implemented, released, cancelled", f.Status)
	case keys == 0:
		return errors.New("this fact has no value; one that opens with # needs quotes")
	}
	return nil
}

func (f Fact) String() string {
	var parts []string
	for _, pair := range f.pairs() {
		value := pair[1]
		if strings.ContainsFunc(value, func(r rune) bool { return !isIDRune(r) && r != '/' }) || !unicode.IsLetter([]rune(value)[0]) || strings.EqualFold(value, "null") {
			value = jsontext.Quote(value)
		}
		parts = append(parts, pair[0]+": "+value)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func isIDRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("-_.", r)
}

func factsFile(id string) string { return Dir + "/" + id + ".yaml" }

// readFacts leaves out the lines that give the format.
func readFacts(file string, raw []byte) ([]Fact, error) {
	var loose []map[string]yaml.Node // a newer format may have keys that this one lacks
	if strictyaml.Decode(file, raw, &loose) == nil {
		for _, item := range loose {
			var format int
			if node, given := item["format"]; given && node.Decode(&format) == nil && format > Format {
				return nil, &strictyaml.Error{File: file, Line: node.Line, Message: fmt.Sprintf("format %d is from a newer lingflow; upgrade to use it", format)}
			}
		}
	}
	var facts []Fact
	err := strictyaml.Decode(file, raw, &facts)
	return slices.DeleteFunc(facts, func(fact Fact) bool { return len(fact.pairs()) == 0 }), err
}

// checkAgreement finds what a merge of two different titles, statuses or parents leaves behind.
func checkAgreement(file string, facts []Fact) error {
	first := map[string]Fact{}
	for _, fact := range facts {
		key := fact.singleKey()
		if earlier, given := first[key]; given && key != "" && !earlier.same(fact) {
			return &strictyaml.Error{File: file, Line: int(fact.Line), Message: fmt.Sprintf("line %d gives another %s; keep one of the two", earlier.Line, key)}
		}
		first[key] = fact
	}
	return nil
}

// Edit is a change to what people have entered of a requirement.
type Edit struct {
	// Add replaces a title, status or parent.
	Add, Remove []Fact
}

// Enter edits a requirement's file, which it creates if need be, and returns its path. Other
// lines and comments stay. It writes nothing that would break the trace or link to nothing.
func Enter(ctx context.Context, options Options, id string, edit Edit) (string, error) {
	if id == "" || len(id) > 100 || id[0] == '.' || strings.ContainsFunc(id, func(r rune) bool { return !isIDRune(r) && r != ' ' }) {
		return "", fmt.Errorf("%q cannot be a requirement's id: use up to 100 letters, digits, dots, hyphens and underscores", id)
	}
	s, err := open(ctx, options)
	if err != nil {
		return "", err
	}
	defer s.close()
	file := s.fileOf(id)
	raw, err := s.tree.Read(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	text, err := edit.apply(file, raw)
	if err != nil {
		return "", err
	}
	s.tree = repo.Overlay(s.tree, map[string]string{file: text})
	if err := s.vet(ctx, id, edit.Add); err != nil {
		return "", err
	}
	return file, writeFacts(s.root, file, text)
}

// fileOf finds a requirement's file however its name is spelled.
func (s *source) fileOf(id string) string {
	files, _ := s.tree.Dir(Dir)
	if index := slices.IndexFunc(files, func(file string) bool { return strings.EqualFold(factsOwner(file), id) }); index >= 0 {
		return files[index]
	}
	return factsFile(id)
}

// factsOwner returns the id of the requirement whose file this is, or "".
func factsOwner(file string) string {
	extension := path.Ext(file)
	if path.Dir(file) != Dir || strings.HasPrefix(path.Base(file), ".") || (!strings.EqualFold(extension, ".yaml") && !strings.EqualFold(extension, ".yml")) {
		return ""
	}
	return strings.TrimSuffix(path.Base(file), extension)
}

// apply edits the file line by line, and reads the result back to be sure that no other fact was lost.
func (e Edit) apply(file string, raw []byte) (string, error) {
	facts, err := readFacts(file, raw)
	if err == nil {
		err = e.check(file, facts)
	}
	if err != nil {
		return "", err
	}
	text, newline := repo.Decode(raw), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	lines := strings.Split(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), "\n")
	if strings.TrimSpace(text) == "" {
		lines = []string{fmt.Sprint("- format: ", Format)}
	}
	for _, old := range slices.Backward(facts) {
		if e.drops(old) {
			lines = withoutItem(lines, int(old.Line)-1)
		}
	}
	facts = slices.DeleteFunc(facts, e.drops)
	for _, added := range e.Add {
		if !slices.ContainsFunc(facts, added.same) {
			lines, facts = append(lines, "- "+added.String()), append(facts, added)
		}
	}
	text = strings.Join(lines, newline) + newline
	if written, err := readFacts(file, []byte(text)); err != nil || !slices.EqualFunc(written, facts, Fact.same) {
		return "", fmt.Errorf("%s cannot be edited by lingflow unless each fact opens a line with \"- \"", file)
	}
	return text, nil
}

// check also puts the edit's facts in the form that reading gives them.
func (e Edit) check(file string, present []Fact) error {
	for _, facts := range [][]Fact{e.Add, e.Remove} {
		for index := range facts {
			if err := facts[index].Validate(); err != nil {
				return err
			}
		}
	}
	for _, gone := range e.Remove {
		if !slices.ContainsFunc(present, gone.same) {
			return fmt.Errorf("%s has no line %s", file, gone)
		}
	}
	return nil
}

func (e Edit) drops(old Fact) bool {
	replaces := func(added Fact) bool { return added.singleKey() != "" && added.singleKey() == old.singleKey() }
	return slices.ContainsFunc(e.Remove, old.same) || slices.ContainsFunc(e.Add, replaces)
}

// withoutItem removes the list item at a line, with the indented lines that continue it.
func withoutItem(lines []string, at int) []string {
	end := at + 1
	for end < len(lines) && strings.HasPrefix(lines[end], " ") && !strings.HasPrefix(strings.TrimSpace(lines[end]), "- ") {
		end++
	}
	return slices.Delete(lines, min(at, len(lines)), min(end, len(lines)))
}

// vet builds the trace with the edited file, and refuses the new facts that do not hold.
func (s *source) vet(ctx context.Context, id string, added []Fact) error {
	b, err := s.build(ctx)
	if err != nil {
		return err
	}
	r := b.find(id)
	if unknown := r.Title == "" && r.Spec == "" && len(r.Commits)+len(r.Children) == 0; unknown && len(added) > 0 {
		return fmt.Errorf("there is no requirement %s; to make it, add --title TEXT", id)
	}
	for _, fact := range r.facts {
		if !slices.ContainsFunc(added, fact.same) {
			continue
		}
		if fact.Status == Released && !r.Verified && r.needsTests {
			return fmt.Errorf("%s cannot be released, since it is not verified; see: lingflow trace %[1]s", r.ID)
		}
		for _, gap := range r.Gaps {
			if gap.Kind == BrokenLink && gap.Line == int(fact.Line) {
				return errors.New(gap.Message)
			}
		}
	}
	return nil
}

func writeFacts(dir, file, text string) error {
	root, err := os.OpenRoot(dir) // a link in the repository must not lead the write outside it
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(Dir, 0o777); err != nil {
		return err
	}
	if _, err := root.Lstat(Dir + "/.gitattributes"); errors.Is(err, fs.ErrNotExist) {
		if err := root.WriteFile(Dir+"/.gitattributes", []byte(attributes), 0o666); err != nil {
			return err
		}
	}
	temporary := fmt.Sprintf("%s/.new-%d", Dir, os.Getpid())
	if err := root.WriteFile(temporary, []byte(text), 0o666); err != nil {
		return errors.Join(err, root.RemoveAll(temporary))
	}
	return root.Rename(temporary, file)
}
