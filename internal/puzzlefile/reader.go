package puzzlefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/internal/bad"
	"github.com/parlab/parlab/internal/packfile"
	"github.com/parlab/parlab/internal/textfile"
)

// maxPartCells is the most cells of a line that may be one row or shelf. A
// longer line is a whole puzzle, valid or not.
const maxPartCells = 8

// A reader decides which lines make one puzzle. A line is a whole puzzle if it
// has several groups or reads as one. Other lines are parts, and are held until
// a blank line or a whole puzzle ends their block.
type reader struct {
	recogniser
	name  string
	lines *textfile.Lines
	yield func(Entry) bool

	block      []part
	label      string // from a line that holds nothing else
	afterWhole bool   // the block began right under a whole puzzle
	emitted    int
	stopped    bool
	err        error
}

// A part is a line that holds one group.
type part struct {
	line     int
	text     string
	cells    []string
	labelled bool
}

func (r *reader) run() error {
	if err := r.checkPack(); err != nil {
		return err
	}
	r.findHeader()
	for !r.stopped {
		line, ok := r.lines.Next()
		if !ok {
			r.endBlock(false)
			break
		}
		r.line(line)
	}
	if r.stopped {
		return r.err
	}
	return r.lines.Err()
}

// checkPack tests the version and checksum of a level pack, which is then read
// like any other JSON.
func (r *reader) checkPack() error {
	var all []textfile.Line
	var text []byte
	for len(text) <= textfile.MaxBytes && (all == nil || packfile.Is(text) || len(text) < packfile.HeadSize && r.lines.Waiting()) {
		line, ok := r.lines.Next()
		if !ok {
			break
		}
		all, text = append(all, line), append(append(text, line.Text...), '\n')
	}
	r.lines.Unread(all...)
	if !packfile.Is(text) {
		return nil
	}
	if _, err := packfile.Levels(text); err != nil {
		return bad.Errorf("%s: %w", cmp.Or(r.name, "the text"), err)
	}
	return nil
}

// findHeader passes over the titles above a table's header, even those that
// look like invalid puzzles. It does not wait for lines that have not arrived.
func (r *reader) findHeader() {
	var top []textfile.Line
	for len(top) <= textfile.MaxTitleLines && (top == nil || r.lines.Waiting()) {
		line, ok := r.lines.Next()
		if !ok {
			break
		}
		if r.header(line) != nil {
			r.lines.Unread(line)
			return
		}
		if top = append(top, line); opensBracket(line.Text) || r.text(line.Text).err == nil {
			break
		}
	}
	r.lines.Unread(top...)
}

// header returns the table that starts at line, if one does.
func (r *reader) header(line textfile.Line) *textfile.Table {
	if len(line.Text) > maxPuzzleBytes || !strings.Contains(strings.ToLower(line.Text), "puzzle") || r.text(line.Text).err == nil {
		return nil
	}
	return textfile.Header(r.lines, line, "puzzle")
}

func (r *reader) line(line textfile.Line) {
	if found := r.clean(line.Text); found.game != nil && line.Err == nil {
		r.whole(line.Number, "", line.Text, found)
		return
	}
	text := uncomment(line.Text)
	if table := r.header(line); table != nil {
		r.table(line, table)
		return
	}
	switch {
	case text == "" && line.Text != "", isBorder(text):
	case line.Err != nil:
		r.refuse(line.Number, text, line.Err)
	case isBlank(text):
		r.endBlock(false)
		r.afterWhole = false
	default:
		r.content(line, text)
	}
}

// content reads a line that holds a puzzle, a part of one, or a label.
func (r *reader) content(line textfile.Line, text string) {
	label, text := cutLabel(text)
	switch {
	case opensBracket(textfile.Trim(text)):
		r.brackets(line.Number, label, text)
	case len(text) > maxPuzzleBytes:
		r.refuse(line.Number, text, errTooLong)
	case isBlank(text) && len(r.block) > 0 && r.block[len(r.block)-1].labelled:
		r.part(line.Number, label, line.Text, nil) // "Tube 5:" among other tubes
	case isBlank(text):
		r.endBlock(false)
		r.label, r.afterWhole = label, false
	default:
		groups := groupsOf(text)
		r.groupsOnLine(line.Number, label, text, groups, r.recogniser.line(groups, text))
	}
}

func (r *reader) groupsOnLine(line int, label, text string, groups [][]string, found reading) {
	cells := 0
	for _, cell := range groups[0] {
		cells += min(len(cell), 1)
	}
	if found.err == nil || len(groups) > 1 || cells > maxPartCells {
		r.whole(line, label, text, found)
	} else {
		r.part(line, label, text, groups[0])
	}
}

func (r *reader) whole(line int, label, text string, found reading) {
	r.endBlock(true)
	e := Entry{Line: line, ID: cmp.Or(label, r.label)}
	e.fill(found, text, r.frame)
	r.emit(e)
	r.afterWhole = true
}

func (r *reader) refuse(line int, text string, err error) { r.whole(line, "", text, reading{err: err}) }

func (r *reader) part(line int, label, text string, cells []string) {
	r.block = append(r.block, part{line, text, cells, label != ""})
	if found, _ := r.readBlock(); found.err == nil && found.game.Input != nil && found.game.Input.Rigid || len(r.block) == maxPuzzleLines {
		r.endBlock(false)
		r.afterWhole = false
	}
}

func (r *reader) readBlock() (found reading, text string) {
	groups, texts := make([][]string, len(r.block)), make([]string, len(r.block))
	for i, p := range r.block {
		groups[i], texts[i] = p.cells, p.text
	}
	text = strings.Join(texts, "\n")
	return r.groups(groups, text), text
}

// endBlock reads the parts held as one puzzle. If they are none, and stand among
// puzzles of one line each, then each is a bad line of its own.
func (r *reader) endBlock(beforeWhole bool) {
	if len(r.block) == 0 {
		return
	}
	found, text := r.readBlock()
	if len(r.block) == maxPuzzleLines {
		found = reading{err: errTooLong}
	}
	block := r.block
	r.block = nil
	if len(block) == 1 && r.emitted == 0 && len(text) < 9 && count(text) > 0 { // a count or a size heads the file
		return
	}
	if found.err == nil || !beforeWhole && !r.afterWhole {
		e := Entry{Line: block[0].line, ID: r.label}
		e.fill(found, text, r.frame)
		r.emit(e)
		return
	}
	for _, p := range block {
		e := Entry{Line: p.line}
		e.fill(r.groups([][]string{p.cells}, p.text), p.text, r.frame)
		r.emit(e)
	}
}

// brackets reads the values that begin on a line, with the lines that they span.
func (r *reader) brackets(first int, label, text string) {
	var depth bracketDepth
	var source strings.Builder
	source.WriteString(text)
	var fault error
	for open := depth.add(text); open; {
		line, ok := r.lines.Next()
		if !ok {
			break
		}
		if depth.endsBefore(line.Text) || r.clean(line.Text).game != nil {
			r.lines.Unread(line)
			break
		}
		if source.WriteString("\n" + line.Text); source.Len() > textfile.MaxBytes {
			r.stop(textfile.At(r.name, first, bad.Errorf("the brackets span over %d MiB; write one puzzle a line", textfile.MaxBytes>>20)))
			return
		}
		fault, open = cmp.Or(fault, line.Err), depth.add(line.Text)
	}
	values, err := parseBrackets(source.String())
	switch err = cmp.Or(fault, err); {
	case err != nil:
		r.refuse(first, source.String(), err)
	case len(values) > 1: // (1 2 3) (4 5 6) (7 8 0)
		r.value(first, label, value{kind: list, items: values, text: source.String()})
	default:
		r.value(first, label, values[0])
	}
}

// value reads a value that is a puzzle, a part of one, or a collection.
func (r *reader) value(first int, label string, v value) {
	switch line := first + v.line; {
	case v.kind == object:
		r.endBlock(true)
		r.object(first, v)
	case v.kind == word:
		r.whole(line, label, v.text, r.text(v.text))
	case r.holdsSeveral(v):
		r.endBlock(true)
		for _, item := range v.items {
			if !r.stopped {
				r.value(first, "", item)
				r.endBlock(false)
			}
		}
	default:
		groups, _ := groupsIn(v)
		r.groupsOnLine(line, label, v.text, groups, r.groups(groups, v.text))
	}
}

// table reads the rest of the input as rows, or up to the next header.
func (r *reader) table(header textfile.Line, t *textfile.Table) {
	if r.emitted == 0 {
		r.block = nil // titles
	}
	r.endBlock(false)
	if err := t.Check(header, knownFields...); err != nil {
		r.stop(err)
	}
	if len(t.Columns) == 1 { // there is no delimiter, so the rows are plain lines
		r.afterWhole = true
		return
	}
	puzzle := t.Column("puzzle")
	fields := make([]value, len(t.Columns))
	for !r.stopped {
		line, ok := r.lines.Next()
		if !ok {
			return
		}
		row, isData := t.Row(line)
		if !isData {
			continue
		}
		for i, cell := range row.Cells {
			fields[i] = value{key: t.Columns[i], text: cell}
		}
		e := r.record(row.Line, fields, puzzle)
		if row.Err != nil {
			e.State = nil
			e.fill(reading{err: row.Err}, line.Text, r.frame)
		}
		if e.Err != nil && !slices.ContainsFunc(row.Cells, func(c string) bool { return strings.Contains(c, "/") }) && r.header(line) != nil {
			r.lines.Unread(line)
			return
		}
		r.emit(e)
	}
}

func (r *reader) emit(e Entry) {
	if r.stopped {
		return
	}
	r.emitted++
	if e.HasID = e.ID != ""; !e.HasID {
		e.ID = strconv.Itoa(r.emitted)
	}
	if e.Err != nil {
		e.Err = r.locate(e.Line, e.Err)
	}
	r.label = ""
	r.stopped = !r.yield(e)
}

// locate names the place of a fault, unless the input is one short text with no name.
func (r *reader) locate(line int, err error) error {
	if r.name == "" && line == 1 {
		return bad.Errorf("%w", err)
	}
	return textfile.At(r.name, line, err)
}

func (r *reader) stop(err error) {
	if !r.stopped {
		r.stopped, r.err = true, err
	}
}
