package compress

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/tokens"
)

// Memory says what an agent's prompt keeps when it must shrink.
type Memory struct {
	Version  string         `yaml:"version"`
	Items    []MemoryItem   `yaml:"priority_items"`
	Settings MemorySettings `yaml:"compression_settings"`
}

// MemoryItem gives a type of section its standing.
type MemoryItem struct {
	Type      SectionType `yaml:"type" required:"true" choices:"constitutional_constraint,compliance_matrix,specification,test_specification,findings,implementation_code,tool_output"`
	Priority  int         `yaml:"priority" required:"true"`
	Retention string      `yaml:"retention" choices:"permanent,until_completion,until_cleanup,none"`
}

// MemorySettings apply to a prompt that is over its budget.
type MemorySettings struct {
	// TargetReduction is the share of tokens to save. Retention wins over it.
	TargetReduction float64 `yaml:"target_token_reduction"`
	// PreserveHighPriority keeps sections with a priority over 80 whole.
	PreserveHighPriority bool `yaml:"preserve_high_priority"`
	// RemoveObsolete drops sections whose retention has ended.
	RemoveObsolete bool `yaml:"remove_obsolete"`
}

// Validate checks the priority's range.
func (i *MemoryItem) Validate() error {
	if i.Priority < 0 || i.Priority > 100 {
		return errors.New("priority must be from 0 to 100")
	}
	return nil
}

// Validate checks the target's range.
func (s *MemorySettings) Validate() error {
	if !(s.TargetReduction >= 0 && s.TargetReduction < 1) {
		return errors.New("target_token_reduction must be a share from 0 to below 1, such as 0.4")
	}
	return nil
}

// SectionType says what a section of a prompt holds.
type SectionType string

// The types of section. A section of no type is an instruction, and is never cut.
const (
	Principles     SectionType = "constitutional_constraint"
	Compliance     SectionType = "compliance_matrix"
	Specification  SectionType = "specification"
	TestSpec       SectionType = "test_specification"
	Findings       SectionType = "findings"
	Implementation SectionType = "implementation_code"
	ToolOutput     SectionType = "tool_output"
)

// LoadMemory reads context/memory.yaml. What it leaves out keeps its default.
func LoadMemory(p *policy.Policy) (Memory, error) {
	memory := Memory{Settings: MemorySettings{TargetReduction: TargetSaving, PreserveHighPriority: true, RemoveObsolete: true}}
	err := p.Decode("context/memory.yaml", &memory)
	memory.Items = append(memory.Items,
		MemoryItem{Principles, 100, "permanent"}, MemoryItem{Specification, 95, "permanent"}, MemoryItem{Compliance, 90, "permanent"},
		MemoryItem{Findings, 85, "until_completion"}, MemoryItem{TestSpec, 80, "until_completion"},
		MemoryItem{Implementation, 60, "until_cleanup"}, MemoryItem{ToolOutput, 30, "none"},
	)
	return memory, err
}

// Section is a part of a prompt.
type Section struct {
	Type SectionType
	Text string
}

// Stage is how far a run has come. No prompt is written once it is complete.
type Stage uint8

// The stages.
const (
	Working Stage = iota
	CleanedUp
)

// Fitted is a prompt that was fitted to a budget.
type Fitted struct {
	// Sections match those given, one for one. One that was dropped has no text.
	Sections      []Section
	Before, After int
	// Shortfall is the tokens by which retention kept it from its target.
	Shortfall int
}

// Fit leaves a prompt alone while it is within budget tokens. Otherwise it aims for
// the budget or the target reduction, whichever saves more, by dropping what is
// obsolete and then cutting lines, from the lowest priority up. Permanent sections
// are never cut; others that are still retained are cut only as the budget demands.
func (m Memory) Fit(sections []Section, budget int, stage Stage) Fitted {
	fitted := Fitted{Sections: slices.Clone(sections)}
	order := make([]*Section, len(sections))
	for index := range sections {
		order[index] = &fitted.Sections[index]
		fitted.Before += tokens.Count(sections[index].Text)
	}
	if fitted.After = fitted.Before; fitted.Before <= budget {
		return fitted
	}
	target := min(budget, int(float64(fitted.Before)*(1-m.Settings.TargetReduction)))
	slices.SortStableFunc(order, func(a, b *Section) int { return cmp.Compare(m.item(a.Type).Priority, m.item(b.Type).Priority) })
	for _, section := range order {
		if m.Settings.RemoveObsolete && m.item(section.Type).hasEnded(stage) {
			fitted.After -= tokens.Count(section.Text)
			section.Text = ""
		}
	}
	for _, section := range order {
		item, limit := m.item(section.Type), target
		if item.isRetained(stage) {
			limit = budget
		}
		protected := item.Retention == "permanent" || item.Priority > keepAbove && m.Settings.PreserveHighPriority
		if fitted.After > limit && !protected && section.Text != "" {
			size := tokens.Count(section.Text)
			section.Text = cutText(section.Text, size-(fitted.After-limit))
			fitted.After += tokens.Count(section.Text) - size
		}
	}
	fitted.Shortfall = max(0, fitted.After-target)
	return fitted
}

func (m Memory) item(kind SectionType) MemoryItem {
	if at := slices.IndexFunc(m.Items, func(item MemoryItem) bool { return item.Type == kind }); at >= 0 {
		return m.Items[at]
	}
	return MemoryItem{kind, 100, "permanent"}
}

func (i MemoryItem) hasEnded(stage Stage) bool {
	return i.Retention == "until_cleanup" && stage == CleanedUp
}

func (i MemoryItem) isRetained(stage Stage) bool {
	return i.Retention != "" && i.Retention != "none" && !i.hasEnded(stage)
}

// cutText keeps a text's most valuable lines, and at least the mark of the cut.
func cutText(text string, budget int) string {
	result := newHistory([]Message{{Role: Tool, Parts: []Part{{Kind: Output, Text: text}}}}).toBudget(budget + messageOverhead)
	if len(result.Messages) == 0 {
		return Marker
	}
	return result.Messages[0].Parts[0].Text
}
