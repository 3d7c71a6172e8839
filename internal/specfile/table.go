package specfile

import (
	"encoding"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/parlab/parlab/internal/usererr"
)

// A Table is one table of a spec, which knows the lines of its keys. The zero
// value is a table that the spec does not have.
type Table struct {
	file   *File
	path   string
	values map[string]any
}

// Given reports whether the spec has the table.
func (t Table) Given() bool { return t.file != nil }

// Has reports whether the table has the key.
func (t Table) Has(key string) bool { return t.values[key] != nil }

// Errorf returns a fault in the input, placed at the key's line, or at the
// table's own if it has no such key.
func (t Table) Errorf(key, format string, args ...any) error {
	return t.At(key, usererr.Errorf(format, args...))
}

// At places err as Errorf does. It returns nil for nil.
func (t Table) At(key string, err error) error {
	if err == nil || t.file == nil {
		return err
	}
	for path := t.path + "." + key; path != ""; path = path[:strings.LastIndexByte(path, '.')] {
		if line := t.file.lines[path]; line > 0 {
			return fmt.Errorf("%s:%d: %w", t.file.Name, line, err)
		}
	}
	return fmt.Errorf("%s: %w", t.file.Name, err)
}

// Decode fills the fields of the struct that target points to, by their
// `toml:"key"` tags. Fields whose keys are absent keep their values.
//
// A field may be a bool, a number, a string (which a date also fills), an
// [encoding.TextUnmarshaler], a struct, a pointer to or slice of any of these, or
// a Table or any, which are left for later. One value fills a slice of one. A
// `range:"1,100"` tag bounds a number, or each of a slice's.
func (t Table) Decode(target any) error {
	if t.Given() && t.path == "" {
		t.file.topKeys = append(keysOf(reflect.TypeOf(target).Elem()), "version")
	}
	rest, known, err := t.decodeKnown(reflect.ValueOf(target).Elem())
	if err == nil && len(rest) > 0 {
		err = t.unknown("key", rest[0], known)
	}
	return err
}

// unknown returns the fault of a key that the table cannot have. A top-level key
// that is added at the end of a spec falls into the last table.
func (t Table) unknown(what, key string, known []string) error {
	if t.path != "" && slices.Contains(t.file.topKeys, key) {
		return t.Errorf(key, "%s belongs to the whole spec, not to this table; move it above the first [table]", key)
	}
	return t.At(key, usererr.Unknown(what, key, known))
}

// decodeKnown fills the target's fields, and returns the keys that are not among them.
func (t Table) decodeKnown(target reflect.Value) (rest, known []string, err error) {
	known = keysOf(target.Type())
	for field, value := range target.Fields() {
		if key := keyOf(field); key != "" && t.Has(key) {
			if err := t.fill(value, t.values[key], key, field.Tag); err != nil {
				return nil, nil, err
			}
		}
	}
	rest = slices.DeleteFunc(slices.Sorted(maps.Keys(t.values)), func(key string) bool { return slices.Contains(known, key) })
	return rest, known, nil
}

// keyOf returns the key that fills the field, if any.
func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	if key == "-" {
		return ""
	}
	return key
}

func keysOf(target reflect.Type) (keys []string) {
	for field := range target.Fields() {
		if key := keyOf(field); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// fill sets target to the value found at key, which ends in an index inside a list.
func (t Table) fill(target reflect.Value, value any, key string, tag reflect.StructTag) error {
	name, _, _ := strings.Cut(key, ".")
	if parser, ok := target.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := parser.UnmarshalText([]byte(spell(value))); err != nil {
			return t.Errorf(key, "%s: %w", name, err)
		}
		return nil
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return t.fill(target.Elem(), value, key, tag)
	case reflect.Interface:
		target.Set(reflect.ValueOf(value))
		return nil
	case reflect.Slice:
		return t.fillSlice(target, value, key, tag)
	case reflect.Struct:
		values, ok := value.(map[string]any)
		if !ok {
			return t.Errorf(key, "%s is %s; give a table", name, describe(value))
		}
		inner := Table{t.file, t.path + "." + key, values}
		if later, ok := target.Addr().Interface().(*Table); ok {
			*later = inner
			return nil
		}
		return inner.Decode(target.Addr().Interface())
	}
	if wanted := setScalar(target, value, tag.Get("range")); wanted != "" {
		return t.Errorf(key, "%s is %s; give %s", name, describe(value), wanted)
	}
	return nil
}

func (t Table) fillSlice(target reflect.Value, value any, key string, tag reflect.StructTag) error {
	items, isList := value.([]any)
	if !isList {
		target.Set(reflect.MakeSlice(target.Type(), 1, 1))
		return t.fill(target.Index(0), value, key, tag)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := t.fill(target.Index(i), item, key+"."+strconv.Itoa(i), tag); err != nil {
			return err
		}
	}
	return nil
}

// setScalar sets target to value, or else returns what it wanted instead.
func setScalar(target reflect.Value, value any, bounds string) (wanted string) {
	switch target.Kind() {
	case reflect.Bool:
		on, ok := value.(bool)
		if target.SetBool(on); !ok {
			return "true or false"
		}
	case reflect.String:
		if date, ok := value.(toml.LocalDate); ok {
			value = date.String()
		}
		text, ok := value.(string)
		if target.SetString(text); !ok {
			return "text in quotes"
		}
	default:
		return setNumber(target, value, bounds)
	}
	return ""
}

func setNumber(target reflect.Value, value any, bounds string) (wanted string) {
	wanted = "a whole number"
	low, high := -math.MaxFloat64, math.MaxFloat64
	if target.CanFloat() {
		wanted = "a number"
	}
	if l, h, ok := strings.Cut(bounds, ","); ok {
		wanted += " from " + l + " to " + h
		low, _ = strconv.ParseFloat(l, 64)
		high, _ = strconv.ParseFloat(h, 64)
	} else if target.CanUint() {
		wanted += " from 0 up"
	}
	number, isFloat := value.(float64)
	whole, isWhole := value.(int64)
	if isWhole {
		number = float64(whole)
	} else if isFloat && number == math.Trunc(number) && math.Abs(number) <= 1<<53 { // 1e6
		whole, isWhole = int64(number), true
	}
	switch {
	case !(low <= number && number <= high):
		return wanted
	case target.CanFloat() && (isFloat || isWhole):
		target.SetFloat(number)
	case target.CanInt() && isWhole && !target.OverflowInt(whole):
		target.SetInt(whole)
	case target.CanUint() && isWhole && whole >= 0 && !target.OverflowUint(uint64(whole)):
		target.SetUint(uint64(whole))
	default:
		return wanted
	}
	return ""
}

// spell writes a value as text.
func spell(value any) string {
	if number, ok := value.(float64); ok && number == math.Trunc(number) && math.Abs(number) <= 1<<53 {
		value = int64(number)
	}
	return fmt.Sprint(value)
}

// describe words a value for an error.
func describe(value any) string {
	switch value := value.(type) {
	case string:
		return usererr.Quote(value)
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	case time.Time, toml.LocalDateTime, toml.LocalTime:
		return "a time"
	}
	return spell(value)
}
