package cleanup

import (
	"fmt"
	"math"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// duplicationLimit is the share of duplicated lines, in percent, that a project should stay within.
const duplicationLimit = 5

// Figures are the rates of a whole project, its tests left out.
type Figures struct {
	// Lines counts those that hold code other than imports and brackets.
	Lines            int     `json:"lines"`
	DuplicatedLines  int     `json:"duplicated_lines"`
	DuplicationRate  float64 `json:"duplication_rate"`
	DuplicationLimit float64 `json:"duplication_limit"`
	OverLimit        bool    `json:"over_limit"`

	Public           int     `json:"public_definitions"`
	Undocumented     int     `json:"undocumented"`
	UndocumentedRate float64 `json:"undocumented_rate"`
}

// Summary implements check.Details.
func (f Figures) Summary() []string {
	side := "within"
	if f.OverLimit {
		side = "over"
	}
	line := fmt.Sprintf("%.1f%% duplicated, %s the %d%% limit", f.DuplicationRate, side, duplicationLimit)
	if f.Public > 0 {
		line += fmt.Sprintf("; %.0f%% of public definitions undocumented", f.UndocumentedRate)
	}
	return []string{line}
}

func newFigures(summaries []summary, duplicated, lines int) Figures {
	f := Figures{
		Lines: lines, DuplicatedLines: duplicated, DuplicationRate: percent(duplicated, lines),
		DuplicationLimit: duplicationLimit, OverLimit: duplicated*100 > lines*duplicationLimit,
	}
	for index := range summaries {
		f.Public += summaries[index].public
		f.Undocumented += summaries[index].undocumented
	}
	f.UndocumentedRate = percent(f.Undocumented, f.Public)
	return f
}

func percent(part, whole int) float64 {
	return math.Round(1000*float64(part)/float64(max(whole, 1))) / 10
}

func (s *surveyor) countDocumentation(node, owner ir.Node, found symbol) {
	if s.test || found.kind == aVariable || node.Has(ir.Constructor) || !s.isOffered(node, found.name) || (owner.OK() && !s.isOffered(owner, owner.Text())) {
		return
	}
	if s.file.Language == ir.Go && found.class != "" && !strs.IsCapitalised(found.class) {
		return
	}
	if node.DecoratorNamed("Override", "override", "overload", "setter", "deleter").OK() { // these are documented elsewhere
		return
	}
	s.public++
	if above := commentAbove(s.file, node); !node.Child(ir.Doc).OK() && above.Start == above.End {
		s.undocumented++
	}
}

// isOffered reports whether a definition is public, if the class around it is.
func (s *surveyor) isOffered(node ir.Node, name string) bool {
	if s.file.Language == ir.Python || (s.file.Language == ir.JavaScript && node.Parent().Kind() == ir.Block) {
		return name != "" && name[0] != '_' && !node.Has(ir.Private)
	}
	return s.exported(node, name) || (s.file.Language == ir.Java && node.Has(ir.Abstract) && node.Kind() == ir.Func)
}
