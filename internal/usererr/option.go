package usererr

import (
	"context"
	"fmt"
)

// A Spelling writes an option as one kind of user gives it: as a flag, say. The
// name is in snake case, and the value is nil for the option alone.
type Spelling func(name string, value any) string

type spellingKey struct{}

// WithSpelling returns a context whose messages name options in that way.
func WithSpelling(ctx context.Context, spelling Spelling) context.Context {
	return context.WithValue(ctx, spellingKey{}, spelling)
}

// SpellingOf returns the spelling of the user whom ctx serves, or else a spec's.
func SpellingOf(ctx context.Context) Spelling {
	if spelling, ok := ctx.Value(spellingKey{}).(Spelling); ok {
		return spelling
	}
	return AsKey
}

// Option spells one option for that user.
func Option(ctx context.Context, name string, value any) string { return SpellingOf(ctx)(name, value) }

// AsKey is the spelling of a spec: goal = "gap-first".
func AsKey(name string, value any) string {
	if value == nil {
		return name
	}
	return fmt.Sprintf("%s = %#v", name, value)
}
