package cleanup

import (
	"fmt"
	"math"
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

func duplicationFigures(duplicated, lines int) Figures {
	return Figures{
		Lines: lines, DuplicatedLines: duplicated, DuplicationRate: percent(duplicated, lines),
		DuplicationLimit: duplicationLimit, OverLimit: duplicated*100 > lines*duplicationLimit,
	}
}

func (f *Figures) countDocs(sheets []sheet) {
	for index := range sheets {
		f.Public += sheets[index].public
		f.Undocumented += sheets[index].undocumented
	}
	f.UndocumentedRate = percent(f.Undocumented, f.Public)
}

func percent(part, whole int) float64 {
	return math.Round(1000*float64(part)/float64(max(whole, 1))) / 10
}
