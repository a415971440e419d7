package loop

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/toolbox"
	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/redact"
)

// Failure is a provider's error. Any other error counts as a lost connection.
type Failure struct {
	// Response is nil for an error in the middle of a stream.
	Response *http.Response
	Message  string
}

func (f Failure) Error() string { return f.Message }

// ErrCutOff is for a stream that ends without saying that the reply is over.
var ErrCutOff = errors.New("the reply's stream ended early")

// longestWait is the most that a provider can ask for. Past it, the run stops and can be resumed.
const longestWait = 5 * time.Minute

// call gets one reply. It waits out outages, and makes room in a full context. The
// SDKs' own retries are off, as they miss failures in mid-stream and report no progress.
func (c *conversation) call(ctx context.Context) (Reply, error) {
	if result, changed := compress.Window(c.window).Fit(c.history, compress.Tokens(c.history)+c.overhead); changed {
		c.adopt(result)
	}
	for retries := 0; ; {
		reply, err := c.callOnce(ctx)
		if err == nil {
			return reply, nil
		}
		if agent.ContextIsFull(err.Error()) && c.makeRoom() {
			continue
		}
		failure, _ := errors.AsType[Failure](err)
		if ctx.Err() != nil && retries == 0 {
			return reply, context.Cause(ctx)
		}
		err = agent.ProviderError(failure.status(), redact.Text(err.Error()))
		wait := failure.wait(retries)
		if retries++; !errors.Is(err, agent.ErrOutage) || retries > int(*c.Settings.Retries) || wait > longestWait {
			return reply, err
		}
		c.request.Report(agent.Waiting, fmt.Sprintf("%v; trying again in %s", err, wait.Round(100*time.Millisecond)))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, err
		}
	}
}

func (c *conversation) callOnce(ctx context.Context) (Reply, error) {
	silence := fmt.Errorf("%s sent nothing for %s", c.Model, c.Settings.IdleTimeout)
	ctx, watchdog, stop := agent.Watch(ctx, c.Settings.IdleTimeout, silence)
	defer stop()
	reply, err := c.Provider(ctx, Call{c.system, toolbox.For(c.request), slices.DeleteFunc(slices.Clone(c.history), isSystem), watchdog.Feed})
	if err != nil && errors.Is(context.Cause(ctx), silence) {
		err = silence
	}
	estimate := compress.Tokens(c.history)
	if err == nil && reply.Usage.Tokens() == 0 { // a server that reports no usage must not escape a budget
		reply.Usage = agent.Usage{Input: int64(estimate), Output: int64(compress.Tokens([]compress.Message{{Parts: reply.Parts}}))}
	}
	c.overhead = max(int(reply.Usage.Tokens()-reply.Usage.Output)-estimate, 0)
	c.spent = c.spent.Add(reply.Usage.Priced(c.Settings.Models[c.Model].Price))
	return reply, err
}

func isSystem(message compress.Message) bool { return message.Role == compress.System }

// makeRoom halves a history that the provider found too long, and reports whether that helped.
func (c *conversation) makeRoom() bool {
	size := compress.Tokens(c.history)
	result := compress.Batch(c.history, size/2, size*3/4)
	if result.After > size*9/10 {
		return false
	}
	c.window = min(c.window, size+c.overhead)
	c.adopt(result)
	return true
}

func (c *conversation) adopt(result compress.Result) {
	c.history = result.Messages
	c.request.Report(agent.Notice, fmt.Sprintf("the context was full: cut from %d to %d tokens", result.Before, result.After))
}

func (f Failure) status() int {
	if f.Response == nil || f.Response.StatusCode == http.StatusOK {
		return 0
	}
	return f.Response.StatusCode
}

// wait is as long as the provider says, or else doubles from one second.
func (f Failure) wait(retries int) time.Duration {
	if f.Response != nil {
		header := f.Response.Header
		if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
			return time.Duration(milliseconds * float64(time.Millisecond))
		}
		if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
			return time.Duration(seconds * float64(time.Second))
		}
		if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
			return time.Until(date)
		}
	}
	wait := time.Second << min(retries, 6)
	return wait - rand.N(wait/4)
}
