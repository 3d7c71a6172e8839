package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/parlab/parlab/internal/usererr"
)

// An operation turns a JSON request into a value for the reply.
type operation func(request []byte) (any, error)

var operations = map[string]operation{
	"open":     asJob(open),
	"solve":    asJob(solve),
	"generate": asJob(generate),
	"wait":     plain(wait),
	"close":    plain(release),
	"reset":    onGym((*gym).reset),
	"render":   onGym((*gym).render),
	"inspect":  onGym((*gym).inspect),
	"record":   onGym((*gym).record),
	"clone":    onGym((*gym).clone),
	"save":     onGym((*gym).save),
	"restore":  onGym((*gym).restore),
}

func perform(name string, request []byte) (any, error) {
	op, ok := operations[name]
	if !ok {
		return nil, usererr.Unknown("operation", name, slices.Sorted(maps.Keys(operations)))
	}
	return op(request)
}

// plain makes an operation of a function that takes its request decoded.
func plain[R any](do func(R) (any, error)) operation {
	return func(text []byte) (any, error) {
		var request R
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil {
			return nil, reword(err)
		}
		return do(request)
	}
}

// reword puts a decoder's error in terms of the caller's arguments.
func reword(err error) error {
	if errors.Is(err, usererr.ErrInput) {
		return err
	}
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return usererr.Errorf("the request is malformed: %s", usererr.Quote(err.Error()))
	}
	name := mistyped.Field[strings.LastIndexByte(mistyped.Field, '.')+1:]
	return usererr.Errorf("%s is of the wrong type or out of range (%s); it takes a value of type %s",
		name, usererr.Quote(mistyped.Value), mistyped.Type.Kind())
}

// A gymRequest addresses the arguments of an operation to one gym.
type gymRequest[R any] struct {
	Handle handle `json:"handle"`
	With   R      `json:"with"`
}

func onGym[R any](do func(*gym, R) (any, error)) operation {
	return plain(func(request gymRequest[R]) (any, error) {
		return useGym(request.Handle, func(g *gym) (any, error) { return do(g, request.With) })
	})
}

// guard turns a panic into an error. One that reached C would end the host.
func guard(do func() (any, error)) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			value, err = nil, fmt.Errorf("a bug in parlab: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}

// respond returns {"value": …}, or what failure does.
func respond(do func() (any, error)) string {
	text, err := guard(func() (any, error) {
		value, err := do()
		if err != nil {
			return nil, err
		}
		return json.Marshal(map[string]any{"value": value})
	})
	if err != nil {
		return failure(err)
	}
	return string(text.([]byte))
}

// failure returns {"error": …, "bad_input": …}.
func failure(err error) string {
	text, _ := json.Marshal(map[string]any{"error": err.Error(), "bad_input": errors.Is(err, usererr.ErrInput)}) // cannot fail
	return string(text)
}
