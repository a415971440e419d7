package tokens

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

func fresh(e *Encoding) *Encoding { return &Encoding{Name: e.Name, split: e.split} }

func sources(t testing.TB) []string {
	files, _ := filepath.Glob("*.go")
	var texts []string
	for _, file := range files {
		raw, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(raw))
	}
	return texts
}

func TestCountsEqualTiktoken(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	pieces := []string{
		"a", "the", "Z", "HTTP", "é", "É", "ǅ", "ʰ", "中", "文字", "한", "\u0301", "ि", "क", "1", "2024", "½", "٣", " ", "  ", "\t", "\n",
		"\r\n", "\u00a0", "\u3000", "\u0085", "'s", "'LL", "'", ".", "/", "_", "=", "{", "😀", "\x00", "\x7f", "\x1c", "<|endoftext|>",
	}
	texts := append(sources(t), "", strings.Repeat("a", 999), strings.Repeat("=-", 300), strings.Repeat("汉字很多", 99), strings.Repeat(" ", 500)+"x")
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, text.String())
	}
	for _, encoding := range []*Encoding{fresh(O200k), fresh(Cl100k)} {
		oracle, err := tiktoken.GetEncoding(encoding.Name)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range texts {
			if got, want := encoding.Count(text), len(oracle.EncodeOrdinary(text)); got != want {
				t.Errorf("%s: %d tokens, want %d, in %.80q", encoding.Name, got, want, text)
			}
		}
	}
}

func TestADamagedCacheIsRebuilt(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	const text = "Counting is exact, 计数是精确的."
	want := fresh(Cl100k).Count(text)
	file := filepath.Join(cache, "lingflow", "tokens", Cl100k.Name+"."+tableVersion)
	for _, damaged := range [][]byte{nil, make([]byte, slotsSize+100)} {
		if err := os.WriteFile(file, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if rebuilt, mapped := fresh(Cl100k).Count(text), fresh(Cl100k).Count(text); rebuilt != want || mapped != want {
			t.Errorf("%d and %d tokens, want %d", rebuilt, mapped, want)
		}
		if _, intact := mapTable(file); !intact {
			t.Error("the cache was not replaced")
		}
	}
}

func TestForModel(t *testing.T) {
	for model, want := range map[string]*Encoding{"gpt-4o-mini": O200k, "GPT-4-turbo": Cl100k, "cl100k": Cl100k, "claude-opus": nil} {
		if got, exact := ForModel(model); exact != (want != nil) || exact && got != want {
			t.Errorf("%s: %s, exact %v", model, got.Name, exact)
		}
	}
}

func FuzzMergesAgree(f *testing.F) {
	table := buildTable(Cl100k.Name)
	f.Add("antidisestablishmentarianism\xff汉字")
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || len(text) > shortPiece {
			return
		}
		if short, long := table.mergeShort(text), table.mergeLong(text); short != long {
			t.Errorf("%d and %d parts", short, long)
		}
		if splitO200k(text) == 0 || splitCl100k(text) == 0 {
			t.Error("a splitter made no progress")
		}
	})
}

func BenchmarkCount(b *testing.B) {
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	text, encoding := strings.Join(sources(b), ""), fresh(O200k)
	b.SetBytes(int64(len(text)))
	encoding.Count(text)
	for b.Loop() {
		encoding.Count(text)
	}
}
