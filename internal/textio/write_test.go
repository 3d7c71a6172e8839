package textio

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/parlab/parlab/internal/testenv"
)

func TestEachKindOfCell(t *testing.T) {
	columns := []string{"null", "text", "empty", "whole", "real", "round", "nan", "flag", "list"}
	row := []Cell{{}, CellOf("a>b"), CellOf(""), CellOf(-3), CellOf(1e-7), CellOf(20.0), CellOf(math.NaN()), CellOf(true), {Kind: List, List: []uint8{1, 2}}}
	var out strings.Builder
	table, err := NewCSV(&out, columns)
	for _, w := range []*RowWriter{table, NewJSONLines(&out, columns)} {
		for _, w.ShowTypes = range []bool{false, true} {
			err = errors.Join(err, w.Write(row))
		}
	}
	const want = `null,text,empty,whole,real,round,nan,flag,list
,a>b,"",-3,1e-07,20,,true,"[1,2]"
,"a>b","",-3,1e-07,20.0,,true,"[1,2]"
{"null":null,"text":"a>b","empty":"","whole":-3,"real":1e-07,"round":20,"nan":null,"flag":true,"list":[1,2]}
{"null":null,"text":"a>b","empty":"","whole":-3,"real":1e-07,"round":20.0,"nan":null,"flag":true,"list":[1,2]}
`
	if err != nil || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestAnyTextIsReadBackByUsAndByTheStandardLibrary(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(testenv.AwkwardText(), 2, 2).Draw(t, "texts")
		columns, row := []string{"first", "level", "last"}, []Cell{CellOf(texts[0]), CellOf(1), CellOf(texts[1])}
		var table, lines strings.Builder
		w, err := NewCSV(&table, columns)
		w.ShowTypes = rapid.Bool().Draw(t, "types")
		if err := errors.Join(err, w.Write(row), NewJSONLines(&lines, columns).Write(row)); err != nil {
			t.Fatal(err)
		}
		want := []string{texts[0], "1", texts[1]}

		found, err := FindTable(NewLines("f", strings.NewReader(table.String())), "level")
		if err != nil {
			t.Fatal(err)
		}
		if rows := slices.Collect(found.Rows()); len(rows) != 1 || rows[0].Err != nil || !slices.Equal(rows[0].Cells, want) {
			t.Errorf("we read %q as %+v", &table, rows)
		}
		records, err := csv.NewReader(strings.NewReader(table.String())).ReadAll()
		if err != nil || len(records) != 2 || Unescape(records[1][0]) != texts[0] || Unescape(records[1][2]) != texts[1] {
			t.Errorf("encoding/csv reads %q as %q, %v", &table, records, err)
		}
		var object struct{ First, Last string }
		if err := json.Unmarshal([]byte(lines.String()), &object); err != nil || object.First != texts[0] || object.Last != texts[1] {
			t.Errorf("encoding/json reads %q as %+v, %v", &lines, object, err)
		}
	})
}
