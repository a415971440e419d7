package compress

// pinnedCount returns how many messages set the task: all before the first answer.
func pinnedCount(messages []Message) int {
	for index, message := range messages {
		if message.Role != System && message.Role != User || message.has(Output) {
			return index
		}
	}
	return len(messages)
}

// lastOutputs returns, by a call's ID, the last message that answers it.
func lastOutputs(messages []Message) map[string]int {
	last := map[string]int{}
	for index, message := range messages {
		for _, part := range message.Parts {
			if part.Kind == Output {
				last[part.ID] = index
			}
		}
	}
	return last
}

// turnEnd returns the end of the turn that starts at first. It does not wait for a call that is never answered.
func turnEnd(messages []Message, first int, answers map[string]int) int {
	waiting := map[string]bool{}
	for index := first; ; index++ {
		for _, part := range messages[index].Parts {
			switch {
			case part.Kind == Call && answers[part.ID] > index:
				waiting[part.ID] = true
			case part.Kind == Output:
				delete(waiting, part.ID)
			}
		}
		if index+1 == len(messages) {
			return index + 1
		}
		// Transcripts split one answer over several messages, and may put results between them.
		current, next := messages[index], messages[index+1]
		sameAnswer := next.Role == Assistant && (len(waiting) > 0 || current.Role == Assistant && !current.has(Call) && next.has(Call))
		if !sameAnswer && !next.has(Output) {
			return index + 1
		}
	}
}
