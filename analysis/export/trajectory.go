package export

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/parlab/parlab/internal/usererr"
)

// mostMinariSteps is the longest episode that Minari reads rightly: it would
// take the rest of a longer one for the next episode.
const mostMinariSteps = 1<<17 - 1

// A trajectory gathers one episode as Minari stores it: one batch, with a row
// for each step and a last one, padded, for the final observation.
type trajectory struct {
	record *array.RecordBuilder
	file   positionBuffer
}

func newTrajectory(g *gym) *trajectory {
	actions := len(g.env.Actions())
	mask := arrow.Field{
		Name: "action_mask", Type: arrow.FixedSizeListOf(int32(actions), arrow.PrimitiveTypes.Int8), Nullable: true,
		Metadata: arrow.NewMetadata([]string{"shape"}, []string{strconv.Itoa(actions)}),
	}
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "observations", Type: arrow.FixedSizeListOf(int32(g.env.ObservationSize()), arrow.PrimitiveTypes.Uint8), Nullable: true},
		{Name: "actions", Type: arrow.PrimitiveTypes.Int64, Nullable: true},
		{Name: "rewards", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
		{Name: "terminations", Type: arrow.FixedWidthTypes.Boolean, Nullable: true},
		{Name: "truncations", Type: arrow.FixedWidthTypes.Boolean, Nullable: true},
		{Name: "infos", Type: arrow.StructOf(mask), Nullable: true},
	}, nil)
	return &trajectory{record: array.NewRecordBuilder(memory.DefaultAllocator, schema)}
}

// add appends the step that was just replayed. Every episode ends in a flag, so
// one whose agent gave up counts as truncated.
func (t *trajectory) add(w *walk, r *replay) error {
	number := r.number
	if number < 0 { // all illegal actions do the same
		number = slices.Index(r.before.mask, 0)
	}
	switch id := w.get("episode_id").Text; {
	case number < 0:
		return usererr.Errorf("the episode %s has an action outside the environment's; export it as a table", usererr.Quote(id))
	case w.get("step").Whole == mostMinariSteps:
		return usererr.Errorf("the episode %s has over %d steps, which Minari cannot read; lower max_steps", usererr.Quote(id), mostMinariSteps)
	}
	terminated := w.get("terminated").Flag
	t.addRow(r.before, number, w.get("reward").Real, terminated, r.last && !terminated)
	if r.last {
		t.addRow(r.after, 0, 0, false, false)
	}
	return nil
}

func (t *trajectory) addRow(seen view, number int, reward float64, terminated, truncated bool) {
	fields := t.record.Fields()
	observations := fields[0].(*array.FixedSizeListBuilder)
	observations.Append(true)
	observations.ValueBuilder().(*array.Uint8Builder).AppendValues(seen.observation, nil)
	fields[1].(*array.Int64Builder).Append(int64(number))
	fields[2].(*array.Float64Builder).Append(reward)
	fields[3].(*array.BooleanBuilder).Append(terminated)
	fields[4].(*array.BooleanBuilder).Append(truncated)
	infos := fields[5].(*array.StructBuilder)
	infos.Append(true)
	masks := infos.FieldBuilder(0).(*array.FixedSizeListBuilder)
	masks.Append(true)
	masks.ValueBuilder().(*array.Int8Builder).AppendValues(arrow.Int8Traits.CastFromBytes(seen.mask), nil)
}

// take returns the episode's file, which is valid until the next, and starts afresh.
func (t *trajectory) take() ([]byte, error) {
	t.file.Reset()
	w, err := ipc.NewFileWriter(&t.file, ipc.WithSchema(t.record.Schema()))
	if err != nil {
		return nil, err
	}
	err = cmp.Or(w.Write(t.record.NewRecord()), w.Close())
	return t.file.Bytes(), err
}

// A positionBuffer is a buffer that tells its position, which is all that Arrow's writer seeks for.
type positionBuffer struct{ bytes.Buffer }

func (t *positionBuffer) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return int64(t.Len()), nil
}
