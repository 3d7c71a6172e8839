// Package arrowtable maps plain Go rows to Arrow IPC files and back, in bounded
// memory. A file's bytes depend only on its columns, its rows and where its
// batches end. No file is parsed before its checksum has matched.
package arrowtable

import (
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// aboutKey is the field metadata that holds a column's description.
const aboutKey = "description"

// A Column ties one field of the row type R to one Arrow column.
type Column[R any] struct {
	Name, About string

	kind     arrow.DataType
	nullable bool
	cell     func(*R) (value any, valid bool)
	add      func(*cells, *R)
	load     func(from arrow.Array, rows []R)
}

// A Value is what a cell can hold. Whole numbers are stored in 64 bits.
type Value interface{ string | int | float64 | bool }

// Field returns a column that is never null.
func Field[R any, T Value](name, about string, field func(*R) *T) Column[R] {
	c := Cell(name, about,
		func(r *R) (T, bool) { return *field(r), true },
		func(r *R, value T, _ bool) { *field(r) = value })
	c.nullable = false
	switch field := any(field).(type) { // runs add most cells here, so each type is spared a call
	case func(*R) *string:
		c.add = func(to *cells, r *R) { to.addText(*field(r)) }
	case func(*R) *int:
		c.add = func(to *cells, r *R) { to.addInt(*field(r)) }
	case func(*R) *float64:
		c.add = func(to *cells, r *R) { to.addFloat(*field(r)) }
	case func(*R) *bool:
		c.add = func(to *cells, r *R) { to.addFlag(*field(r)) }
	}
	return c
}

// NonZero returns a column that is null where the field is zero or empty.
func NonZero[R any, T Value](name, about string, field func(*R) *T) Column[R] {
	var zero T
	return Cell(name, about,
		func(r *R) (T, bool) { return *field(r), *field(r) != zero },
		func(r *R, value T, _ bool) { *field(r) = value })
}

// Number returns a column that is null where the field is NaN.
func Number[R any](name, about string, field func(*R) *float64) Column[R] {
	return Cell(name, about,
		func(r *R) (float64, bool) { return *field(r), !math.IsNaN(*field(r)) },
		func(r *R, value float64, valid bool) {
			if !valid {
				value = math.NaN()
			}
			*field(r) = value
		})
}

// Cell returns a column that may be null. A null is set as the zero value.
func Cell[R any, T Value](name, about string, get func(*R) (T, bool), set func(r *R, value T, valid bool)) Column[R] {
	c := Column[R]{Name: name, About: about, nullable: true}
	c.cell = func(r *R) (any, bool) { return get(r) }
	var put func(*cells, T)
	c.kind, put = storage[T]()
	c.add = func(to *cells, r *R) {
		value, valid := get(r)
		if !valid {
			value = *new(T)
		}
		to.valid.add(valid)
		put(to, value)
	}
	c.load = func(from arrow.Array, rows []R) {
		at, full := accessor(from).(func(int) T), from.NullN() == 0
		var zero T
		for i := range rows {
			if full || from.IsValid(i) {
				set(&rows[i], at(i), true)
			} else {
				set(&rows[i], zero, false)
			}
		}
	}
	return c
}

// storage returns the Arrow type of T, and what appends a value of it.
func storage[T Value]() (kind arrow.DataType, put func(*cells, T)) {
	var method any
	switch any(*new(T)).(type) {
	case string:
		kind, method = arrow.BinaryTypes.String, (*cells).addText
	case int:
		kind, method = arrow.PrimitiveTypes.Int64, (*cells).addInt
	case float64:
		kind, method = arrow.PrimitiveTypes.Float64, (*cells).addFloat
	case bool:
		kind, method = arrow.FixedWidthTypes.Boolean, (*cells).addFlag
	}
	return kind, method.(func(*cells, T))
}

// accessor returns the func(int) T that reads the array's cells.
func accessor(a arrow.Array) any {
	switch a := a.(type) {
	case *array.String:
		return a.Value
	case *array.Int64:
		return func(i int) int { return int(a.Value(i)) }
	case *array.Float64:
		return a.Value
	}
	return a.(*array.Boolean).Value
}

// Schema returns the Arrow schema of the columns, each with its description.
func Schema[R any](columns []Column[R]) *arrow.Schema {
	fields := make([]arrow.Field, len(columns))
	for i, c := range columns {
		about := arrow.NewMetadata([]string{aboutKey}, []string{c.About})
		fields[i] = arrow.Field{Name: c.Name, Type: c.kind, Nullable: c.nullable, Metadata: about}
	}
	return arrow.NewSchema(fields, nil)
}
