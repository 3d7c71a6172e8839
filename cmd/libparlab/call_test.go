package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parlab/parlab/internal/usererr"
)

// The gym's behaviour is tested from Python. These tests are of the border
// itself, and make the calls that the package never would.

// finish waits for the job that a request starts.
func finish(name, request string) (value any, err error) {
	started, err := perform(name, []byte(request))
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = release(started.(handle)) }()
	for value == nil && err == nil {
		value, err = wait(started.(handle))
	}
	return value, err
}

func openGym(t testing.TB, copies int, options string) (*gym, description) {
	t.Helper()
	value, err := finish("open", fmt.Sprintf(`{"copies": %d, "autoreset": "SameStep", "options": %s}`, copies, options))
	if err != nil {
		t.Fatal(err)
	}
	described := value.(description)
	t.Cleanup(func() { _, _ = release(described.Handle) })
	g, err := find[*gym](described.Handle)
	if err != nil {
		t.Fatal(err)
	}
	return g, described
}

func readyGym(t testing.TB, copies int, options string) (*gym, handle) {
	t.Helper()
	g, described := openGym(t, copies, options)
	if err := g.attach(make([]byte, described.Size)); err != nil {
		t.Fatal(err)
	}
	if _, err := g.resetQuickly(resetRequest{}); err != nil {
		t.Fatal(err)
	}
	return g, described.Handle
}

func TestPanicsBecomeReplies(t *testing.T) {
	operations["explode"] = asTask(func(context.Context, struct{}) (any, error) { panic("in a job") })
	defer delete(operations, "explode")
	for cause, do := range map[string]func() (any, error){
		"in a call": func() (any, error) { panic("in a call") },
		"in a job":  func() (any, error) { return finish("explode", "{}") },
	} {
		var reply struct {
			Error    string
			BadInput bool `json:"bad_input"`
		}
		if err := json.Unmarshal([]byte(respond(do)), &reply); err != nil || reply.BadInput || !strings.Contains(reply.Error, cause) {
			t.Errorf("a panic %s gave %+v, %v", cause, reply, err)
		}
	}
}

func TestClosingAJobCancelsIt(t *testing.T) {
	started, _ := asTask(func(ctx context.Context, _ struct{}) (any, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})([]byte("{}"))
	id := started.(handle)
	if value, err := wait(id); value != nil || err != nil {
		t.Fatalf("an unfinished job gave %v, %v", value, err)
	}
	j, _ := find[*task](id)
	_, _ = release(id)
	select {
	case <-j.done:
	case <-time.After(time.Minute):
		t.Fatal("the job goes on")
	}
}

func TestHandlesAndMemoryAreChecked(t *testing.T) {
	g, described := openGym(t, 2, `{"game": "tidy"}`)
	errorOf := func(_ any, err error) error { return err }
	refused := map[string]error{
		"a step with no memory":  g.step(),
		"a reset with no memory": errorOf(g.resetQuickly(resetRequest{})),
		"no memory":              g.attach(nil),
		"too little memory":      g.attach(make([]byte, described.Size-1)),
		"misaligned memory":      g.attach(make([]byte, described.Size+1)[1:]),
		"a gym taken for a job":  errorOf(wait(described.Handle)),
	}
	_, _ = release(described.Handle)
	refused["a closed gym"] = errorOf(perform("save", fmt.Appendf(nil, `{"handle": %d}`, described.Handle)))
	for name, err := range refused {
		if !errors.Is(err, usererr.ErrInput) {
			t.Errorf("%s gave %v; want it refused", name, err)
		}
	}
}

func TestStepAllocatesNothing(t *testing.T) {
	g, _ := readyGym(t, 8, `{"game": "tiles", "scramble": "3", "max_steps": 4}`)
	if n := testing.AllocsPerRun(50, func() { _ = g.step() }); n != 0 {
		t.Errorf("a step makes %v allocations", n)
	}
}

// FuzzGymCalls checks that no arguments get as far as the guard against panics.
func FuzzGymCalls(f *testing.F) {
	names := []string{"reset", "render", "inspect", "record", "restore"}
	for i := range names {
		for _, with := range []string{
			`null`, `-1`, `[1, 81, -1]`, `["e30=", ""]`, `{"copy": 2}`, `{"copy": 1, "pixels": true}`, `{"entry": 1}`,
			`{"copies": [1, 2], "seeds": [null, 7]}`, `{"seeds": []}`, `{"par": "3-1"}`, `{"puzzle": {"data": "QUJCL0JBQUEvQi8t"}}`,
		} {
			f.Add(uint8(i), with)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, with string) {
		_, id := readyGym(t, 2, `{"pool": {"data": "QUJCL0JBQUEvQi8t"}}`) // ABB/BAAA/B/-
		name := names[int(which)%len(names)]
		if _, err := perform(name, fmt.Appendf(nil, `{"handle": %d, "with": %s}`, id, with)); err != nil && !errors.Is(err, usererr.ErrInput) {
			t.Errorf("%s with %s: %v", name, with, err)
		}
	})
}

// BenchmarkStep is the Go side of one call from Python, with 1,024 copies.
func BenchmarkStep(b *testing.B) {
	g, _ := readyGym(b, 1024, `{"game": "tiles", "scramble": "26"}`)
	rng := rand.New(rand.NewPCG(1, 2))
	actions := make([]int64, 1<<20)
	for i := range actions {
		actions[i] = rng.Int64N(4)
	}
	for i := 0; b.Loop(); i++ {
		copy(g.actions, actions[i%1024*1024:])
		if err := g.step(); err != nil {
			b.Fatal(err)
		}
	}
}
