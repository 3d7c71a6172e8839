package spec

import (
	"reflect"
	"strings"
)

// A Field is the part of a struct that one key fills.
type Field struct {
	// Key and Help come from its tags `toml:"key"` and `help:"..."`.
	Key, Help string

	bounds string
	value  reflect.Value
}

// Fields lists the keys of the structs that the targets point to. A struct within
// one that is tagged `toml:",inline"` adds its own.
func Fields(targets ...any) (fields []Field) {
	for _, target := range targets {
		for field, value := range reflect.ValueOf(target).Elem().Fields() {
			switch key, option, _ := strings.Cut(field.Tag.Get("toml"), ","); {
			case option == "inline":
				fields = append(fields, Fields(value.Addr().Interface())...)
			case key != "" && key != "-":
				fields = append(fields, Field{key, field.Tag.Get("help"), field.Tag.Get("range"), value})
			}
		}
	}
	return fields
}

// Keys returns the keys of [Fields].
func Keys(targets ...any) (keys []string) {
	for _, field := range Fields(targets...) {
		keys = append(keys, field.Key)
	}
	return keys
}

// IsScalar reports whether the field is an exported bool, int, float64 or string, or a pointer to one.
func (f Field) IsScalar() bool {
	t := f.value.Type()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kind := t.Kind()
	return f.value.CanSet() && (kind == reflect.Bool || kind == reflect.Int || kind == reflect.Float64 || kind == reflect.String)
}

// Get returns the value of a scalar field, or nil for a nil pointer.
func (f Field) Get() any {
	switch v := reflect.Indirect(f.value); v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.String: // a named type of string becomes a plain one
		return v.String()
	default:
		return v.Interface()
	}
}
