package database

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// saveOf returns a save of a running run, with an entry for each key.
func saveOf(document string, keys ...string) Save {
	save := Save{Project: "p", Phase: Running, Document: func(journal.Head) ([]byte, error) { return []byte(document), nil }}
	for _, key := range keys {
		save.Entries = append(save.Entries, journal.Entry{Key: key, Summary: "中文 \x00 <&>", Data: json.RawMessage(`{"b":1,"a":1.50}`)})
	}
	return save
}

// TestDatabase shares one server, which is slow to set up. Its parts run in order.
func TestDatabase(t *testing.T) {
	server := testenv.StartPostgres(t)
	open := func(t *testing.T) *DB {
		// No heartbeat falls within a test, so a lease runs out only when the test says so.
		db := must(Open(Settings{URL: server.URL, Lease: time.Hour}))
		t.Cleanup(db.Close)
		return db
	}
	ctx := t.Context()

	t.Run("many set up an empty database at once", func(t *testing.T) {
		var setups sync.WaitGroup
		for range 3 {
			setups.Go(func() {
				if _, err := open(t).List(ctx); err != nil {
					t.Error(err)
				}
			})
		}
		setups.Wait()
	})
	db := open(t)

	t.Run("a takeover keeps finished steps and refuses the last holder's writes", func(t *testing.T) { testTakeover(t, server, db) })

	t.Run("saves and decisions count once, across a restart", func(t *testing.T) {
		lease := must(db.Hold(ctx, "once"))
		defer lease.Release()
		server.Crash()
		saved := make(chan error)
		go func() {
			saved <- errors.Join(lease.Save(ctx, saveOf("1", "a", "b")), lease.Save(ctx, saveOf("2", "b", "c")))
		}()
		server.Start()
		err, entries := <-saved, must(db.Journal(ctx, "once"))
		if err = errors.Join(err, journal.Verify(entries, journal.Head{})); err != nil || len(entries) != 3 {
			t.Errorf("%d entries, %v", len(entries), err)
		}
		if !must(db.Decide(ctx, "once", 1, []byte("yes"))) || must(db.Decide(ctx, "once", 1, []byte("no"))) || string(must(db.Decision(ctx, "once", 1))) != "yes" {
			t.Error("the first decision does not stand")
		}
	})

	t.Run("workers give a run up until it is requested", func(t *testing.T) {
		ready := func() bool {
			server.Query(`update lingflow.runs set retry_at = now(), project = id`)
			return len(must(db.Ready(ctx, "once"))) == 1
		}
		for range maxFailures {
			if !ready() {
				t.Fatal("given up early")
			}
			must(db.Hold(ctx, "once")).Fail("no remote\x00\xff")
		}
		if standing := must(db.Standing(ctx, "once")); ready() || !standing.GivenUp() || standing.Failure != "no remote" {
			t.Errorf("%+v", standing)
		}
		if err := db.Request(ctx, "once", Needs{}); err != nil || !ready() {
			t.Errorf("not ready again: %v", err)
		}
	})

	t.Run("rows of format 1 are read", func(t *testing.T) {
		server.Query(string(must(os.ReadFile("testdata/format-1.sql"))))
		want := Standing{ID: "sample", Project: "example.com/shop", Version: 2, Due: true, Needs: Needs{"claude", sandbox.Options{AllowNetwork: true}}}
		if got := must(db.Standing(ctx, "sample")); got != want || !must(db.Served(ctx, want.Project, want.Needs)) {
			t.Errorf("%+v, or it is not served", got)
		}
	})

	t.Run("a newer format is refused untouched", func(t *testing.T) {
		server.Query(`update lingflow.format set version = 2`)
		if _, err := open(t).Hold(ctx, "new"); !errors.Is(err, ErrNewer) || server.Query(`select id from lingflow.runs where id = 'new'`) != "" {
			t.Error(err)
		}
	})
}

func testTakeover(t *testing.T, server *testenv.Postgres, db *DB) {
	ctx := t.Context()
	twoSteps := func(name string, between func()) durable.Func {
		return func(flow *durable.Flow, _ json.RawMessage) (json.RawMessage, error) {
			first, err := durable.Do(flow, durable.Step[string]{Name: "first", Run: func() (string, error) { return name, nil }})
			if err != nil {
				return nil, err
			}
			second, err := durable.Do(flow, durable.Step[string]{Name: "second", Run: func() (string, error) { between(); return name, nil }})
			if err != nil {
				return nil, err
			}
			return json.Marshal(append(first, second...))
		}
	}
	old := must(db.Hold(ctx, "run"))
	if _, err := db.Hold(ctx, "run"); !errors.Is(err, ErrHeld) {
		t.Fatalf("a live lease was taken: %v", err)
	}
	var successor *Lease
	_, err := old.Run(ctx, "run/1", json.RawMessage(`0`), twoSteps("old", func() {
		server.Query(`update lingflow.runs set term = '0s'`)
		successor = must(db.Hold(ctx, "run"))
	}))
	defer successor.Release()
	for _, err := range []error{err, old.Save(ctx, saveOf("old")), old.Attach(ctx, "a", []byte("old"))} {
		if !errors.Is(err, ErrLost) {
			t.Errorf("the last holder's write gave %v", err)
		}
	}
	old.Release()
	for _, name := range []string{"new", "later"} {
		if got := must(successor.Run(context.Background(), "run/1", json.RawMessage(`0`), twoSteps(name, func() {}))); string(got) != `["old","new"]` {
			t.Errorf("the steps were done by %s", got)
		}
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	testenv.Isolate(t)
	t.Setenv(URLVariable, "")
	for _, section := range []string{
		"postgres://me:left9right@127.0.0.1/db",
		"[postgres://me:left9right@127.0.0.1/db]",
		"host=127.0.0.1 password=left9right",
		"{uri: 'postgres://me:left9right@127.0.0.1/db'}",
		"{lease: 'postgres://me:left9right@127.0.0.1/db'}",
		"{url: 'postgres://me:left@right@127.0.0.1/db'}",
		"{url: 'postgres://me:1/left9right@127.0.0.1/db'}",
		"{url: 'postgres://me:left%right@127.0.0.1/db'}",
		"{url: 'postgres://me:left9right@127.0.0.1:port/db'}",
		"{url: 'mysql://me:left9right@127.0.0.1/db'}",
		"{url: 'host=127.0.0.1 password=left9right'}",
		"{url: 'postgres://me:left9right@127.0.0.1/db}",
	} {
		testenv.Write(t, os.Getenv("HOME"), map[string]string{".config/lingflow/config.yaml": "database: " + section + "\n"})
		settings, err := LoadSettings()
		if err == nil {
			_, err = settings.parse()
		}
		if err == nil || strings.Contains(err.Error(), "left") || strings.Contains(err.Error(), "right") {
			t.Errorf("%s gives: %v", section, err)
		}
	}
}

func TestOfferCovers(t *testing.T) {
	network, none := sandbox.Options{AllowNetwork: true}, sandbox.Options{Disabled: true}
	for needs, want := range map[Needs]bool{
		{}: true, {Agent: "claude", Sandbox: network}: true, {Agent: "cmd:/bin/x"}: false, {Sandbox: none}: false,
	} {
		if got := (Offer{[]string{"", "claude"}, network}).Covers(needs); got != want {
			t.Errorf("%v: %v", needs, got)
		}
	}
	if (Offer{Agents: []string{""}}).Covers(Needs{Sandbox: network}) {
		t.Error("a closed sandbox covers the network")
	}
}
