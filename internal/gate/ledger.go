package gate

import (
	"context"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// ledger says, for each of a project's files, what judging it found and what that rested on.
type ledger map[string]*account

type account struct {
	// content is the file's hash, or "" if nothing can rest on its content.
	content string
	// outline is there once the file was parsed.
	outline resolve.Outline
	// judgement is empty unless the file was judged.
	judgement
	// stored is the account as it was read, while it is the same.
	stored []byte
}

// judgement has an item for each check in each of its lists.
type judgement struct {
	results []check.Result
	grounds []grounds
}

// grounds are the premises of a result, besides its own file, in four bytes each.
type grounds string

func groundsOf(premises []resolve.Premise) grounds {
	packed := make([]byte, 0, 4*len(premises))
	for _, premise := range premises {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(premise))
	}
	return grounds(packed)
}

// outdated is a set of premises that no longer hold.
type outdated struct {
	premises map[resolve.Premise]bool
	// sieve spares most look-ups, of which there are millions.
	sieve [1 << 16]bool
}

func outdate(premises []resolve.Premise) *outdated {
	o := &outdated{premises: make(map[resolve.Premise]bool, len(premises))}
	for _, premise := range premises {
		o.premises[premise], o.sieve[uint16(premise)] = true, true
	}
	return o
}

func (o *outdated) shakes(g grounds) bool {
	for ; len(g) > 0 && len(o.premises) > 0; g = g[4:] {
		if premise := binary.LittleEndian.Uint32([]byte(g[:4])); o.sieve[uint16(premise)] && o.premises[resolve.Premise(premise)] {
			return true
		}
	}
	return false
}

// indexed reports whether project-wide questions look at a file.
func indexed(file string) bool { return layout.Language(file) != "" && !layout.IsVendored(file) }

func contentNow(source *project.Source) string {
	hash := source.Hash()
	return string(hash[:])
}

// update brings the ledger to the project's present files. It forgets the
// judgement of each that changed, and returns what the changes outdate.
func (l ledger) update(ctx context.Context, p *project.Project, paths []string) ([]resolve.Premise, error) {
	var premises []resolve.Premise
	first := len(l) == 0
	if !first && (len(l) != len(paths) || slices.ContainsFunc(paths, func(file string) bool { return l[file] == nil })) {
		premises = resolve.Relisted(slices.Sorted(maps.Keys(l)), paths)
		for file, old := range l {
			if !p.Has(file) {
				premises = append(premises, old.changeTo(file, "")...)
				delete(l, file)
			}
		}
	}
	for _, file := range paths {
		if l[file] == nil {
			l[file] = &account{}
		}
	}
	if first {
		return nil, nil
	}
	changes, err := parallel.Map(ctx, paths, func(file string) []resolve.Premise { return l[file].update(p, file) })
	return append(premises, slices.Concat(changes...)...), err
}

func (a *account) update(p *project.Project, file string) []resolve.Premise {
	// A Go package is searched by folder, even a vendored one, and so may gain a name from a new file.
	if a.content == "" && !indexed(file) && (a.stored != nil || layout.Language(file) != ir.Go) {
		return nil
	}
	source := p.Source(file)
	if contentNow(source) == a.content {
		return nil
	}
	outline := resolve.Of(p).Outline(source)
	premises := a.changeTo(file, outline)
	*a = account{content: contentNow(source), outline: outline}
	return premises
}

func (a *account) changeTo(file string, outline resolve.Outline) []resolve.Premise {
	return append(resolve.Outdated(a.outline, outline), resolve.Content(file))
}

// complete records each file that a result may rest on.
func (l ledger) complete(ctx context.Context, p *project.Project, paths []string) error {
	return parallel.Each(ctx, len(paths), func(index int) {
		a, source := l[paths[index]], p.Source(paths[index])
		if a.content == "" && (source.Seen() || indexed(source.Path)) {
			a.content, a.stored = contentNow(source), nil
		}
		if a.outline == "" && source.Parsed() {
			a.outline, a.stored = resolve.Of(p).Outline(source), nil
		}
	})
}

func (l ledger) write(w *cache.Writer) {
	w.Int(len(l))
	var fresh cache.Writer
	for file, a := range l {
		if w.String(file); a.stored != nil {
			w.Raw(a.stored)
			continue
		}
		fresh.Reset()
		fresh.String(a.content)
		fresh.String(string(a.outline))
		cache.WriteList(&fresh, a.results, check.WriteResult)
		cache.WriteList(&fresh, a.grounds, func(w *cache.Writer, g grounds) { w.String(string(g)) })
		w.Raw(fresh.Bytes())
	}
}

func readLedger(r *cache.Reader) ledger {
	accounts := make([]account, r.Int())
	l := make(ledger, len(accounts))
	for index := range accounts {
		file, stored := r.String(), r.Raw()
		fields := cache.NewReader(stored)
		accounts[index] = account{fields.String(), resolve.Outline(fields.String()), judgement{
			cache.ReadList(fields, check.ReadResult),
			cache.ReadList(fields, func(r *cache.Reader) grounds { return grounds(r.String()) }),
		}, stored}
		l[file] = &accounts[index]
	}
	return l
}
