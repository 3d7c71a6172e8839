package export

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/parlab/parlab/internal/textio"
)

// groupBytes is about the memory that a row group takes while it is gathered.
const groupBytes = 32 << 20

// A parquetFile gathers rows into columns and writes them a row group at a
// time. It uses the column writers directly, since the Arrow layer over them
// would link gRPC into the program.
type parquetFile struct {
	dst     *errorKeeper
	writer  *file.Writer
	columns []column
	chunks  []chunk
	size    int
}

// A chunk is one column of a row group. Levels are Parquet's: a value's
// definition level counts its optional and repeated ancestors that are present,
// and its repetition level is 1 if it continues a list.
type chunk struct {
	defined, repeated []int16
	bytes             []byte // of texts and lists
	texts             []parquet.ByteArray
	wholes            []int64
	reals             []float64
	flags             []bool
}

// An errorKeeper is a writer that keeps its first error to itself, because the library panics on some.
type errorKeeper struct {
	io.Writer
	err error
}

func (p *errorKeeper) Write(data []byte) (int, error) {
	if p.err == nil {
		_, p.err = p.Writer.Write(data)
	}
	return len(data), nil
}

func newParquet(dst io.Writer, columns []column) (encoder, error) {
	var fields schema.FieldList
	for _, c := range columns {
		fields = append(fields, parquetNode(c))
	}
	stored, err := arrowMetadata(columns)
	if err != nil {
		return nil, err
	}
	p := &parquetFile{dst: &errorKeeper{Writer: dst}, columns: columns, chunks: make([]chunk, len(columns))}
	root := schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1))
	properties := parquet.NewWriterProperties(
		// The library's Zstandard sets up an encoder for each core on every page.
		parquet.WithCompression(compress.Codecs.Snappy),
		// In a page of version 1 it copies all the levels so far for each new one.
		parquet.WithDataPageVersion(parquet.DataPageV2),
		// It ends batches between rows, and so fails on a list that is longer than one.
		parquet.WithBatchSize(1<<16))
	p.writer = file.NewParquetWriter(p.dst, root, file.WithWriterProps(properties), file.WithWriteMetadata(stored))
	return p, nil
}

func parquetNode(c column) schema.Node {
	repetition := parquet.Repetitions.Required
	if c.nullable {
		repetition = parquet.Repetitions.Optional
	}
	switch c.kind {
	case whole:
		return schema.NewInt64Node(c.name, repetition, -1)
	case float:
		return schema.NewFloat64Node(c.name, repetition, -1)
	case flag:
		return schema.NewBooleanNode(c.name, repetition, -1)
	case text:
		return schema.Must(schema.NewPrimitiveNodeLogical(c.name, repetition, schema.StringLogicalType{}, parquet.Types.ByteArray, -1, -1))
	}
	element := schema.Must(schema.NewPrimitiveNodeLogical("element", parquet.Repetitions.Optional,
		schema.NewIntLogicalType(8, false), parquet.Types.Int32, -1, -1))
	list := schema.Must(schema.NewGroupNode("list", parquet.Repetitions.Repeated, schema.FieldList{element}, -1))
	return schema.Must(schema.NewGroupNodeLogical(c.name, repetition, schema.FieldList{list}, schema.NewListLogicalType(), -1))
}

// arrowMetadata stores the Arrow schema as Arrow's own writers do, so that readers
// find each column's description.
func arrowMetadata(columns []column) (metadata.KeyValueMetadata, error) {
	var fields []arrow.Field
	for _, c := range columns {
		about := arrow.NewMetadata([]string{aboutKey}, []string{c.about})
		fields = append(fields, arrow.Field{Name: c.name, Type: arrowTypes[c.kind], Nullable: c.nullable, Metadata: about})
	}
	var stream bytes.Buffer
	if err := ipc.NewWriter(&stream, ipc.WithSchema(arrow.NewSchema(fields, nil))).Close(); err != nil {
		return nil, err
	}
	stored := metadata.NewKeyValueMetadata()
	err := stored.Append("ARROW:schema", base64.StdEncoding.EncodeToString(stream.Bytes()))
	return stored, err
}

func (p *parquetFile) add(row []textio.Cell) error {
	for i := range row {
		p.size += p.chunks[i].add(&p.columns[i], &row[i])
	}
	if p.size < groupBytes {
		return nil
	}
	return p.flush()
}

// add appends a cell, and returns about how many bytes that took.
func (c *chunk) add(col *column, value *textio.Cell) (size int) {
	var level int16
	if col.nullable && value.Kind != textio.Null {
		level = 1
	}
	if col.kind == numbers {
		return c.addList(level, value.List)
	}
	c.defined = append(c.defined, level)
	switch {
	case value.Kind == textio.Null:
	case col.kind == whole:
		c.wholes = append(c.wholes, value.Whole)
	case col.kind == float:
		c.reals = append(c.reals, value.Real)
	case col.kind == flag:
		c.flags = append(c.flags, value.Flag)
	default:
		c.bytes = append(c.bytes, value.Text...)
		c.texts = append(c.texts, c.bytes[len(c.bytes)-len(value.Text):])
		return 26 + len(value.Text)
	}
	return 10
}

func (c *chunk) addList(level int16, list []uint8) (size int) {
	if len(list) == 0 {
		c.defined, c.repeated = append(c.defined, level), append(c.repeated, 0)
	}
	for i := range list {
		c.defined, c.repeated = append(c.defined, level+2), append(c.repeated, int16(min(i, 1)))
	}
	c.bytes = append(c.bytes, list...)
	return 4 + 5*len(list)
}

func (p *parquetFile) flush() error {
	if p.size == 0 {
		return nil
	}
	p.size = 0
	group := p.writer.AppendRowGroup()
	for i := range p.chunks {
		w, err := group.NextColumn()
		if err == nil {
			err = p.chunks[i].drain(w)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(group.Close(), p.dst.err)
}

func (c *chunk) drain(w file.ColumnChunkWriter) (err error) {
	switch w := w.(type) {
	case *file.Int64ColumnChunkWriter:
		_, err = w.WriteBatch(c.wholes, c.defined, nil)
	case *file.Float64ColumnChunkWriter:
		_, err = w.WriteBatch(c.reals, c.defined, nil)
	case *file.BooleanColumnChunkWriter:
		_, err = w.WriteBatch(c.flags, c.defined, nil)
	case *file.ByteArrayColumnChunkWriter:
		_, err = w.WriteBatch(c.texts, c.defined, nil)
	case *file.Int32ColumnChunkWriter:
		wide := make([]int32, len(c.bytes))
		for i, n := range c.bytes {
			wide[i] = int32(n)
		}
		_, err = w.WriteBatch(wide, c.defined, c.repeated)
	}
	// The statistics point into c.bytes until the file is closed, so that is not reused.
	*c = chunk{
		defined: c.defined[:0], repeated: c.repeated[:0], bytes: make([]byte, 0, len(c.bytes)),
		texts: c.texts[:0], wholes: c.wholes[:0], reals: c.reals[:0], flags: c.flags[:0],
	}
	return err
}

func (p *parquetFile) finish() error { return cmp.Or(p.flush(), p.writer.Close(), p.dst.err) }
