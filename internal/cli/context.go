package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/chat"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/tokens"
)

func contextCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "context",
		Short: "Count, score and compress a conversation",
		Long: "Count, score and compress a conversation, without a model.\n\nFILE is an OpenAI or Anthropic array of messages, " +
			"a Claude Code transcript, or Markdown. Without it, standard input is read.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(contextCountCommand(), contextScoreCommand(), contextCompressCommand(), contextStatsCommand(), contextExpandCommand())
	return command
}

// largestConversation is, in bytes, far past any window.
const largestConversation = 256 << 20

// readConversation reads the file that args names, or else standard input.
func readConversation(command *cobra.Command, args []string) (*chat.Document, error) {
	var raw bytes.Buffer
	name, input := "standard input", command.InOrStdin()
	if len(args) > 0 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() <= largestConversation {
			raw.Grow(int(info.Size()) + bytes.MinRead)
		}
		name, input = args[0], file
	} else if terminal.IsTerminal(input) {
		return nil, errors.New("name a file, or pipe a conversation in")
	}
	if _, err := raw.ReadFrom(io.LimitReader(input, largestConversation+1)); err != nil {
		return nil, err
	}
	if raw.Len() > largestConversation {
		return nil, fmt.Errorf("%s is over the limit of %d MB", name, largestConversation>>20)
	}
	document, err := chat.Parse(repo.Decode(raw.Bytes()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if document.Format == "markdown" && (filepath.Ext(name) == ".json" || filepath.Ext(name) == ".jsonl") {
		return nil, fmt.Errorf("%s does not open with JSON: remove any comment or code fence around it", name)
	}
	return document, nil
}

// writeVerbatim leaves text as it is for a file or a pipe, and makes it safe for a terminal.
func writeVerbatim(out io.Writer, text string) error {
	if terminal.IsTerminal(out) {
		text = terminal.SafeLines(text)
	}
	_, err := io.WriteString(out, text)
	return err
}

type messageCount struct {
	Index  int           `json:"index"`
	Role   compress.Role `json:"role"`
	Tokens int           `json:"tokens"`
}

type contextCount struct {
	Encoding string         `json:"encoding"`
	Estimate bool           `json:"estimate"`
	Total    int            `json:"total"`
	Messages []messageCount `json:"messages"`
}

func contextCountCommand() *cobra.Command {
	var format, model string
	command := &cobra.Command{
		Use:   "count [FILE]",
		Short: "Count tokens, by message",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			document, err := readConversation(command, args)
			if err != nil {
				return err
			}
			count := countContext(document, model)
			if format == "json" {
				return writeJSON(command.OutOrStdout(), count)
			}
			out := terminal.NewPrinter(command.OutOrStdout())
			for index, message := range count.Messages {
				out.Cut(fmt.Sprintf("%5d  %-9s %8d  %s", index, message.Role, message.Tokens, messagePreview(document.Messages[index])))
			}
			label := count.Encoding
			if count.Estimate {
				label = "an estimate, by " + label
			}
			out.Line("%s (%s)", out.Paint(terminal.Bold, terminal.Count(count.Total, "token")), label)
			return out.Err()
		},
	}
	command.Flags().StringVar(&model, "model", "", "a model or an encoding: o200k (the default) and cl100k are exact, others an estimate")
	formatFlag(command, &format)
	return command
}

func countContext(document *chat.Document, model string) contextCount {
	encoding, exact := tokens.ForModel(model)
	if model == "" {
		exact = document.Format != "transcript" // that is Claude's
	}
	count := contextCount{Encoding: encoding.Name, Estimate: !exact, Messages: []messageCount{}}
	for index, message := range document.Messages {
		size := message.Tokens(encoding)
		count.Total, count.Messages = count.Total+size, append(count.Messages, messageCount{index, message.Role, size})
		for _, part := range message.Parts {
			count.Estimate = count.Estimate || part.Media > 0
		}
	}
	return count
}

// messagePreview returns the first words of a message, fit for a terminal.
func messagePreview(message compress.Message) string {
	const read, shown = 400, 60
	var words []string
	for _, part := range message.Parts {
		words = append(words, strings.Fields(redact.Text(part.Name+" "+part.Text[:min(len(part.Text), read)]))...)
	}
	return terminal.Safe(fmt.Sprintf("%.*s", shown, strings.Join(words, " ")))
}

func contextScoreCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "score [FILE]",
		Short: "Score each message from 0 to 100, with the reasons",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			document, err := readConversation(command, args)
			if err != nil {
				return err
			}
			scores := compress.Scores(document.Messages)
			if format == "json" {
				return writeJSON(command.OutOrStdout(), map[string]any{"messages": scores})
			}
			return printMessageScores(terminal.NewPrinter(command.OutOrStdout()), document, scores)
		},
	}
	formatFlag(command, &format)
	return command
}

func printMessageScores(out *terminal.Printer, document *chat.Document, scores []compress.Score) error {
	styles := map[string]terminal.Style{"high": terminal.Green, "medium": terminal.Yellow, "low": terminal.Faint}
	for index, score := range scores {
		level := out.Paint(styles[score.Level], fmt.Sprintf("%3d %-6s", score.Value, score.Level))
		out.Line("%5d  %s %-9s %s", index, level, score.Role, messagePreview(document.Messages[index]))
		var reasons []string
		for _, reason := range score.Reasons {
			reasons = append(reasons, fmt.Sprintf("%+d %s", reason.Points, reason.Why))
		}
		out.Wrap(strings.Repeat(" ", 18), strings.Join(reasons, "; "))
	}
	return out.Err()
}

func contextCompressCommand() *cobra.Command {
	var format string
	var budget int
	command := &cobra.Command{
		Use:   "compress [FILE]",
		Short: "Write a shorter conversation, in the input's format",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("budget") && budget <= 0 {
				return errors.New("--budget must be a positive number of tokens")
			}
			document, err := readConversation(command, args)
			if err != nil {
				return err
			}
			result, err := compress.Compress(document.Messages, budget)
			if err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "%d -> %d tokens (%.0f%% saved)\n", result.Before, result.After, 100*result.Saved())
			if budget == 0 && result.Saved() < compress.TargetSaving {
				fmt.Fprintf(command.ErrOrStderr(), "That is short of %.0f%%: the rest is pinned, or scores high.\n", 100*compress.TargetSaving)
			}
			text := document.Render(result.Messages)
			if format == "json" && document.Format != "messages" { // which is JSON as it is
				return writeJSON(command.OutOrStdout(), map[string]any{"format": document.Format, "text": text})
			}
			return writeVerbatim(command.OutOrStdout(), text)
		},
	}
	command.Flags().IntVar(&budget, "budget", 0, "the most `TOKENS` to keep; without it, messages are cut by their scores")
	formatFlag(command, &format)
	return command
}
