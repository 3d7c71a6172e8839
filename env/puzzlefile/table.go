package puzzlefile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/parlab/parlab/internal/textio"
)

// header returns the table that starts at line, if one does.
func (r *reader) header(line textio.Line) *textio.Table {
	if len(line.Text) > maxPuzzleBytes || opensBracket(line.Text) || !strings.Contains(strings.ToLower(line.Text), "puzzle") {
		return nil
	}
	if t := textio.Header(r.lines, line, "puzzle"); t != nil && r.text(line.Text).err != nil { // a kind may be named puzzle
		return t
	}
	return nil
}

// Release 0.1.0 wrote a pack's id such as #intro without quotes. A space after the
// mark, or an id that tune made, shows instead that a row was commented out.
func mayBePackID(cell string) bool { return cell[0] == '#' && !commentedOut.MatchString(cell) }

var commentedOut = regexp.MustCompile(`^#+(\s|\w+-[[:xdigit:]]{10}$)`)

// table reads rows, to the end of the input or the next header.
func (r *reader) table(header textio.Line, t *textio.Table) {
	r.endBlock()
	r.titles, r.label = nil, ""
	known := slices.Clone(knownFields)
	for _, rule := range r.rules {
		known = append(known, rule.Name)
	}
	if err := t.Check(header, known...); err != nil {
		r.stop(err)
	}
	if len(t.Columns) == 1 { // there is no delimiter, so the rows are plain lines
		r.afterWhole = true
		return
	}
	if t.Column("id") == 0 && t.Column("estimate") >= 0 && t.Column("reached") >= 0 {
		t.IsID = mayBePackID
	}
	defer t.NoteDoubts(r.ctx)
	puzzle := t.Column("puzzle")
	fields := make([]value, len(t.Columns))
	for i, name := range t.Columns {
		fields[i] = value{key: name, folded: textio.Fold(name)}
	}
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
			fields[i].text = cell
		}
		e := r.record(row.Line, fields, puzzle)
		if row.Err != nil {
			e.fill(reading{err: row.Err}, line.Text, r.frame)
		}
		if e.Err != nil && !strings.Contains(row.Cells[puzzle], "/") && r.header(line) != nil {
			r.lines.Unread(line)
			return
		}
		r.deliver(e)
	}
}
