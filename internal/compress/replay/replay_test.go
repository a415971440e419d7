package replay

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/compress"
)

func recording(turns int) []compress.Message {
	messages := []compress.Message{{Role: compress.User, Parts: []compress.Part{{Text: "Build it."}}}}
	for turn := range turns {
		id := fmt.Sprint(turn)
		messages = append(messages,
			compress.Message{Role: compress.Assistant, Parts: []compress.Part{{Kind: compress.Call, ID: id, Text: `{"command":"make"}`}}},
			compress.Message{Role: compress.Tool, Parts: []compress.Part{{Kind: compress.Output, ID: id, Text: strings.Repeat("compiling unit "+id+"\n", 400)}}})
	}
	return messages
}

func TestTheBillPricesCachedTokens(t *testing.T) {
	messages := recording(2)
	first, second := float64(compress.Tokens(messages[:1])), float64(compress.Tokens(messages[1:3]))
	if got, want := Compare([][]compress.Message{messages}, 1<<20)[0].Bill, 1.25*first+0.1*first+1.25*second; math.Abs(got-want) > 1e-6 {
		t.Errorf("bill %f, want %f", got, want)
	}
}

func TestEveryStrategyOutlastsNone(t *testing.T) {
	outcomes := Compare([][]compress.Message{recording(60)}, 24000)
	if outcomes[0].Overflows != 1 {
		t.Fatalf("%+v", outcomes[0])
	}
	for _, outcome := range outcomes[1:] {
		if outcome.Turns != 60 || outcome.BillRatio >= 1 {
			t.Errorf("%+v", outcome)
		}
	}
}
