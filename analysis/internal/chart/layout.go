package chart

import (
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
	parts []func(draw.Canvas)
}

func (f *Figure) layOut(width vg.Length, columns int, raster bool) *sheet {
	s := &sheet{typesetter: &typesetter{Plain: text.Plain{Fonts: fonts()}, raster: raster}, width: width, y: -margin}
	s.paragraph(f.Title, s.bold(titleSize))
	s.legend(f.Panels)
	s.grid(f.Panels, columns)
	caption := f.Caption
	if s.clean(caption); s.spelt && raster {
		caption += " ‹…› is the code point of a character that the font lacks; the SVG shows the character."
	}
	s.y -= 6
	s.paragraph(caption, s.style(smallSize, muted))
	s.y -= margin
	return s
}

func (s *sheet) size() (width, height vg.Length) { return s.width, -s.y }

func (s *sheet) paint(onto vg.CanvasSizer) {
	c := draw.New(onto)
	fill(c, paper, box(c.Min, c.Max))
	c.Translate(vg.Point{Y: -s.y})
	for _, part := range s.parts {
		part(c)
	}
}

// write puts one line of text with its top left corner at x, y.
func (s *sheet) write(line string, style text.Style, x, y vg.Length) {
	style.YAlign = draw.YTop
	s.parts = append(s.parts, func(c draw.Canvas) { c.FillText(style, vg.Point{X: x, Y: y}, line) })
}

func (s *sheet) paragraph(words string, style text.Style) {
	for _, line := range s.wrap(words, style, s.width-2*margin) {
		s.write(line, style, margin, s.y)
		s.y -= leading * style.Font.Size
	}
}

// legend lists each named series and span once, in columns of equal width.
func (s *sheet) legend(panels []Panel) {
	keys := legendKeys(panels)
	if len(keys) == 0 {
		return
	}
	const keyWidth, indent, lineHeight = 14, 18, 11
	style, room := s.style(labelSize, ink), s.width-2*margin
	var names []string
	for _, key := range keys {
		names = append(names, key.Name)
	}
	names = s.fitAll(names, style, room-indent)
	var widest vg.Length
	for _, name := range names {
		widest = max(widest, indent+style.Width(name)+gutter)
	}
	perLine := max(int((room+gutter)/widest), 1)
	for i, key := range keys {
		x, y := margin+widest*vg.Length(i%perLine), s.y-4-lineHeight*vg.Length(i/perLine)
		place := vg.Rectangle{Min: vg.Point{X: x, Y: y - 8}, Max: vg.Point{X: x + keyWidth, Y: y - 1.5}}
		s.parts = append(s.parts, func(c draw.Canvas) { key.paintKey(c, place) })
		s.write(names[i], style, x+indent, y)
	}
	s.y -= 2 + lineHeight*vg.Length((len(keys)+perLine-1)/perLine)
}

func legendKeys(panels []Panel) (keys []Series) {
	for _, p := range panels {
		for _, s := range append(slices.Clip(p.Series), Series{Name: p.Span.Name, Style: shade, Mark: Bars, Points: []Point{{X: 1, Y: 1}}}) {
			listed := slices.ContainsFunc(keys, func(key Series) bool { return key.Name == s.Name })
			if s.Name != "" && !listed && len(p.visible(s)) > 0 {
				keys = append(keys, s)
			}
		}
	}
	slices.SortStableFunc(keys, func(a, b Series) int { return a.Style.rank() - b.Style.rank() })
	return keys
}

// A frame is a panel's axes, and the room that they take around the data area.
type frame struct {
	*plot.Plot
	left, right, top, bottom vg.Length
}

func (s *sheet) frame(panels []Panel, i, columns int, width vg.Length) frame {
	p := &panels[i]
	var rows []string
	if i%columns == 0 || !slices.Equal(p.Rows, panels[i-1].Rows) {
		rows = s.fitAll(p.Rows, s.style(smallSize, ink), s.width*max(0.28, 0.44/vg.Length(columns)))
	}
	size := vg.Point{X: width, Y: p.height(width)}
	f := frame{Plot: p.axes(s.typesetter, size, rows)}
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
	const overhang = 6 // of the last column's labels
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
	top := s.y - 4
	for i, f := range frames {
		data := vg.Rectangle{Min: vg.Point{X: lefts[i], Y: top - panels[i].height(width)}, Max: vg.Point{X: lefts[i] + width, Y: top}}
		outer := vg.Rectangle{Min: data.Min.Sub(vg.Point{X: f.left, Y: f.bottom}), Max: data.Max.Add(vg.Point{X: f.right, Y: f.top})}
		s.parts = append(s.parts, func(c draw.Canvas) {
			c.Rectangle = outer
			panels[i].paint(s.typesetter, f.DataCanvas(c), f.Plot)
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
