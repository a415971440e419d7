package trace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/repo"
)

// attributes has git keep both sides' lines in a merge, which is right since each stands alone.
const attributes = "*.yaml merge=union\n"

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
	if err := s.checkEdit(ctx, id, edit.Add); err != nil {
		return "", err
	}
	return file, writeFacts(s.root, file, text)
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

// checkEdit builds the trace with the edited file, and refuses the new facts that do not hold.
func (s *source) checkEdit(ctx context.Context, id string, added []Fact) error {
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
