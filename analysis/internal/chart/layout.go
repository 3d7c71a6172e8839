package chart

import (
	"context"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

const (
	margin  vg.Length = 8
	gutter  vg.Length = 12
	leading vg.Length = 1.3 // times the font's size
)

// A sheet sets a figure from the top down. Its height is known only at the end,
// so it gathers what to draw, with y falling from zero at the top edge.
type sheet struct {
	*typesetter
	width vg.Length
	y     vg.Length
	parts []func(context.Context, draw.Canvas)
}

func (f *Figure) layOut(width vg.Length, columns int, raster bool) *sheet {
	s := &sheet{typesetter: &typesetter{Plain: text.Plain{Fonts: fonts()}, raster: raster}, width: width, y: -margin}
	s.paragraph(f.Title, s.bold(titleSize))
	s.legend(f.Panels)
	s.grid(f.Panels, columns)
	caption := f.Caption
	s.clean(caption)
	if s.spelt && raster {
		caption += " ‹…› is the code point of a character that the font lacks; the SVG shows the character."
	}
	s.y -= 6
	s.paragraph(caption, s.style(smallSize, muted))
	s.y -= margin
	return s
}

func (s *sheet) size() (width, height vg.Length) { return s.width, -s.y }

// paint draws the sheet, or some of it once ctx is done.
func (s *sheet) paint(ctx context.Context, onto vg.CanvasSizer) {
	c := draw.New(onto)
	fill(c, paper, box(c.Min, c.Max))
	c.Translate(vg.Point{Y: -s.y})
	for _, part := range s.parts {
		if ctx.Err() == nil {
			part(ctx, c)
		}
	}
}

// write puts one line of text with its top left corner at x, y.
func (s *sheet) write(line string, style text.Style, x, y vg.Length) {
	style.YAlign = draw.YTop
	s.parts = append(s.parts, func(_ context.Context, c draw.Canvas) { c.FillText(style, vg.Point{X: x, Y: y}, line) })
}

func (s *sheet) paragraph(words string, style text.Style) {
	for _, line := range s.wrap(words, style, s.width-2*margin) {
		s.write(line, style, margin, s.y)
		s.y -= leading * style.Font.Size
	}
}

// A frame is a panel's axes, and the room that they take around a data area of that height.
type frame struct {
	*plot.Plot
	height                   vg.Length
	left, right, top, bottom vg.Length
}

func (s *sheet) frame(panels []Panel, i, columns int, width vg.Length) frame {
	p := &panels[i]
	rows := distinct(p.Rows, func(row string) string {
		return s.fitTwoLines(row, s.style(smallSize, ink), s.width*max(0.28, 0.44/vg.Length(columns)))
	})
	size := vg.Point{X: width}
	for _, beside := range panels[i-i%columns : min(i-i%columns+columns, len(panels))] {
		if slices.Equal(p.Rows, beside.Rows) { // they share the labels, and so must line up
			size.Y = max(size.Y, beside.height(width, rows))
		}
	}
	if i%columns > 0 && slices.Equal(p.Rows, panels[i-1].Rows) {
		rows = nil // those to the left serve
	}
	f := frame{Plot: p.axes(s.typesetter, size, rows), height: size.Y}
	outer := draw.NewCanvas(new(recorder.Canvas), size.X, size.Y)
	for range 2 { // the room at the ends depends a little on the size
		inner := f.DataCanvas(outer)
		f.left, f.bottom = inner.Min.X, inner.Min.Y
		f.right, f.top = outer.Max.X-inner.Max.X, outer.Max.Y-inner.Max.Y
		outer.Max = vg.Point{X: size.X + f.left + f.right, Y: size.Y + f.bottom + f.top}
	}
	return f
}

// grid sets the panels so that all data areas are equally wide and aligned.
func (s *sheet) grid(panels []Panel, columns int) {
	const overhang = 4 // of the last column's labels
	room := s.width - 2*margin - overhang - gutter*vg.Length(columns-1)
	frames, indents := make([]frame, len(panels)), make([]vg.Length, columns)
	width := room / vg.Length(columns)
	for range 3 { // ticks depend on the width, and the width on their labels
		for i := range panels {
			frames[i] = s.frame(panels, i, columns, width)
			indents[i%columns] = max(indents[i%columns], frames[i].left)
		}
		width = room / vg.Length(columns)
		for _, indent := range indents {
			width -= indent / vg.Length(columns)
		}
	}
	for first := 0; first < len(panels); first += columns {
		last := min(first+columns, len(panels))
		s.row(panels[first:last], frames[first:last], indents, width)
	}
}

func (s *sheet) row(panels []Panel, frames []frame, indents []vg.Length, width vg.Length) {
	lefts := make([]vg.Length, len(panels))
	for i, x := 0, margin; i < len(panels); i++ {
		lefts[i] = x + indents[i]
		x = lefts[i] + width + gutter
	}
	s.y -= 8
	s.headings(panels, lefts, indents)
	top := s.y - 6
	for i, f := range frames {
		data := vg.Rectangle{Min: vg.Point{X: lefts[i], Y: top - f.height}, Max: vg.Point{X: lefts[i] + width, Y: top}}
		outer := vg.Rectangle{Min: data.Min.Sub(vg.Point{X: f.left, Y: f.bottom}), Max: data.Max.Add(vg.Point{X: f.right, Y: f.top})}
		s.parts = append(s.parts, func(ctx context.Context, c draw.Canvas) {
			c.Rectangle = outer
			panels[i].paint(ctx, s.typesetter, f.DataCanvas(c), f.Plot)
			f.Draw(c)
		})
		s.y = min(s.y, outer.Min.Y)
	}
}

// headings writes a row's titles. Each may run on over untitled panels to its right.
func (s *sheet) headings(panels []Panel, lefts, indents []vg.Length) {
	top, end := s.y, s.width-margin
	for i, p := range slices.Backward(panels) {
		if p.Title == "" {
			continue
		}
		x, y := lefts[i]-indents[i], top
		title, subtitle := s.bold(headingSize), s.style(smallSize, muted)
		s.write(s.fit(p.Title, title, end-x), title, x, y)
		y -= leading * headingSize
		for _, line := range s.wrap(p.Subtitle, subtitle, end-x) {
			s.write(line, subtitle, x, y)
			y -= leading * smallSize
		}
		s.y, end = min(s.y, y), x-gutter
	}
}
