package chat

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/jsontext"
	"github.com/lingflow/lingflow/internal/lists"
)

// Prune answers a Claude Code mod's session.compact event. It takes the event's
// "messages", and returns those that replace them: about 30% of their tokens.
//
// Only the task keeps its handle. A handle brings back a message's thinking, whose
// signature no longer holds once anything before it has changed.
func Prune(messages []byte) (pruned []byte, result compress.Result, err error) {
	const keptPercent, limitPercent = 30, 60
	array := gjson.ParseBytes(messages)
	if !gjson.ValidBytes(messages) || !array.IsArray() {
		return nil, result, errors.New("the messages to prune are not a JSON array")
	}
	given := array.Array()
	history := lists.Map(given, readModMessage)
	size := compress.Tokens(history)
	result = compress.Batch(history, size*keptPercent/100, size*limitPercent/100)
	items, inTask := make([]string, len(result.Messages)), true
	for index, message := range result.Messages {
		if inTask = inTask && message.Origin == index && message.Role != compress.Assistant; inTask {
			items[index] = given[index].Raw
		} else {
			items[index] = writeModMessage(message)
		}
	}
	return []byte(jsontext.Array(items)), result, nil
}

func readModMessage(value gjson.Result) compress.Message {
	fields := value.Map()
	message := compress.Message{Role: compress.Role(fields["role"].Str)}
	for _, result := range fields["toolResults"].Array() {
		message.Parts = append(message.Parts, compress.Part{
			Kind: compress.Output, ID: result.Get("tool_use_id").Str, Text: result.Get("text").Str, Failed: result.Get("isError").Bool(),
		})
	}
	if text := fields["text"].Str; text != "" {
		message.Parts = append(message.Parts, compress.Part{Text: text})
	}
	for _, use := range fields["toolUses"].Array() {
		message.Parts = append(message.Parts, compress.Part{
			Kind: compress.Call, ID: use.Get("tool_use_id").Str, Name: use.Get("tool").Str, Text: cmp.Or(use.Get("input|@ugly").Raw, "{}"),
		})
	}
	if len(message.Parts) == 0 { // only thinking or an image, which a mod is not shown
		message.Parts = []compress.Part{{Text: compress.Marker}}
	}
	return message
}

func writeModMessage(message compress.Message) string {
	var texts, uses, results []string
	for _, part := range message.Parts {
		id := `{"tool_use_id":` + jsontext.Quote(part.ID)
		switch part.Kind {
		case compress.Call:
			uses = append(uses, id+`,"tool":`+jsontext.Quote(part.Name)+`,"input":`+part.Text+"}")
		case compress.Output:
			results = append(results, id+`,"text":`+jsontext.Quote(part.Text)+`,"isError":`+strconv.FormatBool(part.Failed)+"}")
		default:
			texts = append(texts, part.Text)
		}
	}
	object := `{"role":` + jsontext.Quote(string(message.Role)) + `,"text":` + jsontext.Quote(strings.Join(texts, "\n")) +
		`,"toolUses":` + jsontext.Array(uses)
	if results != nil {
		object += `,"toolResults":` + jsontext.Array(results)
	}
	return object + "}"
}
