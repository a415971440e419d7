package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/replay"
	"github.com/lingflow/lingflow/internal/compress/store"
	"github.com/lingflow/lingflow/internal/terminal"
)

type contextStats struct {
	Saved      store.Savings    `json:"saved"`
	Window     int              `json:"window"`
	Strategies []replay.Outcome `json:"strategies,omitempty"`
}

func contextStatsCommand() *cobra.Command {
	var format string
	var stats contextStats
	command := &cobra.Command{
		Use:     "stats [FILE...]",
		Short:   "Show the tokens saved so far, and compare strategies on your transcripts",
		Example: "  lingflow context stats ~/.claude/projects/*/*.jsonl",
		RunE: func(command *cobra.Command, files []string) error {
			if err := stats.gather(command, files); err != nil {
				return err
			}
			if format == "json" {
				return writeJSON(command.OutOrStdout(), stats)
			}
			return stats.print(terminal.NewPrinter(command.OutOrStdout()))
		},
	}
	command.Flags().IntVar(&stats.Window, "window", 200_000, "the window to replay in, in `TOKENS`")
	formatFlag(command, &format)
	return command
}

func (s *contextStats) gather(command *cobra.Command, files []string) error {
	if s.Window <= 0 {
		return errors.New("--window must be a positive number of tokens")
	}
	originals, err := store.Open()
	if err != nil {
		return err
	}
	if s.Saved, err = originals.Savings(); err != nil || len(files) == 0 {
		return err
	}
	var conversations [][]compress.Message
	for _, file := range files {
		document, err := readConversation(command, []string{file})
		if err != nil {
			return err
		}
		conversations = append(conversations, slices.Concat(document.Earlier, document.Messages))
	}
	s.Strategies = replay.Compare(conversations, compress.Window(s.Window))
	return nil
}

func (s *contextStats) print(out *terminal.Printer) error {
	out.Line("%s saved so far, net of expansions", out.Paint(terminal.Bold, terminal.Count(s.Saved.Net, "token")))
	out.Line("  %+10d  %s shrunk", s.Saved.Outputs.Tokens, terminal.Count(s.Saved.Outputs.Count, "output"))
	out.Line("  %+10d  %s", s.Saved.Compactions.Tokens, terminal.Count(s.Saved.Compactions.Count, "compaction"))
	out.Line("  %+10d  %s", -s.Saved.Expansions.Tokens, terminal.Count(s.Saved.Expansions.Count, "expansion"))
	if s.Strategies == nil {
		out.Line("\nName transcripts to compare strategies on them: lingflow context stats FILE...")
		return out.Err()
	}
	out.Line("\nReplayed in a window of %d tokens, with cache prices:", s.Window)
	out.Line("%s", out.Paint(terminal.Bold, fmt.Sprintf("  %-20s %10s %8s %10s  %s", "strategy", "input bill", "batches", "overflows", "turns before it fills")))
	for _, o := range s.Strategies {
		turns := "never fills"
		if s.Strategies[0].Overflows > 0 {
			turns = fmt.Sprintf("%d (%.1fx)", o.Turns, o.TurnRatio)
		}
		out.Line("  %-20s %9.2fx %8d %10d  %s", o.Strategy, o.BillRatio, o.Batches, o.Overflows, turns)
	}
	if s.Strategies[0].Overflows > 0 {
		out.Line("Where nothing overflows, the turns are all that were recorded: the gain is at least that.")
	}
	return out.Err()
}

func contextExpandCommand() *cobra.Command {
	var format string
	var selection store.Selection
	command := &cobra.Command{
		Use:   "expand ID",
		Short: "Print the original of output that was shrunk",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			originals, err := store.Open()
			if err != nil {
				return err
			}
			text, err := originals.Expand(args[0], selection)
			if err != nil {
				return err
			}
			if format == "json" {
				return writeJSON(command.OutOrStdout(), map[string]string{"text": text})
			}
			return writeVerbatim(command.OutOrStdout(), text)
		},
	}
	command.Flags().IntVar(&selection.From, "from", 0, "the first `LINE`")
	command.Flags().IntVar(&selection.To, "to", 0, "the last `LINE`")
	command.Flags().StringVar(&selection.Match, "match", "", "only lines that hold this `TEXT`")
	formatFlag(command, &format)
	return command
}
