package agents

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/parlab/parlab/internal/usererr"
)

// An Option describes one setting of a kind.
type Option struct {
	Name, Help string
	// Default is a bool, an int, a float64 or a string, or nil where it depends
	// on other options.
	Default any
}

// An OptionError is a fault in one option, so that a spec can point to its line.
type OptionError struct {
	Option string
	Err    error
}

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

// commonOptions belong to every kind.
type commonOptions struct {
	MaxSteps int `toml:"max_steps" help:"most actions in an episode; 0 takes the game's own cap"`
}

const mostSteps = 1_000_000

// Options lists the kind's settings, ending with those that every kind has.
func (k *Kind) Options() []Option {
	var list []Option
	for _, f := range fieldsOf(k.Defaults(), &commonOptions{}) {
		list = append(list, Option{Name: f.name, Help: f.help, Default: f.get()})
	}
	return list
}

// Configure returns the plan for the given values of options, as a TOML or JSON
// decoder yields them; the rest keep their defaults. Relative paths start at
// dir. Where one option is at fault, the error is an [*OptionError].
func (k *Kind) Configure(values map[string]any, dir string) (*Plan, error) {
	options, common := k.Defaults(), &commonOptions{}
	fields := fieldsOf(options, common)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := k.set(fields, name, values[name]); err != nil {
			return nil, &OptionError{name, err}
		}
	}
	if err := within("max_steps", common.MaxSteps, 0, mostSteps); err != nil {
		return nil, err
	}
	plan, err := options.Plan(dir)
	if err != nil {
		return nil, err
	}
	plan.Rules.MaxSteps = cmp.Or(common.MaxSteps, plan.Rules.MaxSteps)
	plan.Values = make(map[string]any, len(fields))
	for _, f := range fields {
		if value := f.get(); value != nil {
			plan.Values[f.name] = value
		}
	}
	return plan, nil
}

func (k *Kind) set(fields []optionField, name string, value any) error {
	var known []string
	for _, f := range fields {
		if f.name == name {
			return f.set(value)
		}
		known = append(known, f.name)
	}
	return usererr.Unknown(k.Name+" option", name, known)
}

// An optionField is one option inside a struct of options.
type optionField struct {
	name, help string
	value      reflect.Value
}

func fieldsOf(structs ...any) []optionField {
	var fields []optionField
	for _, s := range structs {
		for field, value := range reflect.ValueOf(s).Elem().Fields() {
			if name := field.Tag.Get("toml"); name != "" {
				fields = append(fields, optionField{name, field.Tag.Get("help"), value})
			}
		}
	}
	return fields
}

// optionTypes words what each type of option accepts.
var optionTypes = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "text in quotes",
}

func checkOptions(options Options) error {
	if v := reflect.ValueOf(options); v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return errors.New("its Defaults must return a pointer to a struct")
	}
	for _, f := range fieldsOf(options) {
		if optionTypes[f.scalar().Kind()] == "" || !f.value.CanSet() {
			return fmt.Errorf("option %s must be an exported bool, int, float64 or string", f.name)
		}
	}
	return nil
}

// scalar returns the option's type, without any pointer.
func (f optionField) scalar() reflect.Type {
	if f.value.Kind() == reflect.Pointer {
		return f.value.Type().Elem()
	}
	return f.value.Type()
}

func (f optionField) get() any {
	switch v := reflect.Indirect(f.value); v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.String: // a named type of string becomes a plain one
		return v.String()
	default:
		return v.Interface()
	}
}

func (f optionField) set(value any) error {
	given := reflect.ValueOf(value)
	if !fits(given, f.scalar().Kind()) {
		return usererr.Errorf("%s is %s; give %s", f.name, usererr.Quote(fmt.Sprint(value)), optionTypes[f.scalar().Kind()])
	}
	if f.value.Kind() == reflect.Pointer {
		f.value.Set(reflect.New(f.scalar()))
	}
	reflect.Indirect(f.value).Set(given.Convert(f.scalar()))
	return nil
}

// fits reports whether given converts to the kind with nothing lost.
func fits(given reflect.Value, kind reflect.Kind) bool {
	switch {
	case given.CanInt():
		return kind == reflect.Int || kind == reflect.Float64
	case given.CanFloat() && kind == reflect.Int:
		return given.Float() == math.Trunc(given.Float()) && math.Abs(given.Float()) < 1<<53
	}
	return given.Kind() == kind
}

// within checks that an option's value lies in a range, which NaN never does.
func within[T int | float64](option string, value, low, high T) error {
	if low <= value && value <= high {
		return nil
	}
	return &OptionError{option, usererr.Errorf("%s is %v; give a value from %v to %v", option, value, low, high)}
}

// oneOf checks that an option's value is among the known ones.
func oneOf(option, value string, known ...string) error {
	if slices.Contains(known, value) {
		return nil
	}
	return &OptionError{option, usererr.Unknown(option, value, known)}
}
