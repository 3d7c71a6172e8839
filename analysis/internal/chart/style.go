package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	titleSize   vg.Length = 11
	headingSize vg.Length = 9
	labelSize   vg.Length = 8
	smallSize   vg.Length = 7.5
)

var (
	paper      = rgb(0xffffff)
	ink        = rgb(0x1a1a1a)
	muted      = rgb(0x595959)
	spanFill   = rgb(0xfaf0d2)
	stripeFill = rgb(0xf4f4f4)

	axisLine = draw.LineStyle{Color: muted, Width: 0.5}
	gridLine = draw.LineStyle{Color: rgb(0xdedede), Width: 0.4}
)

// A Style is a colour with a symbol of its own, so that colour is never the only
// cue. Styles from zero up tell series apart: twelve colours, then the same
// again under other symbols.
type Style int

// The neutral styles, for what is no agent.
const (
	Ink Style = -1 - iota
	Grey
	Pale
	shade
)

// palette starts with six of Okabe and Ito's colours. The others were picked to
// lie furthest from those before them under three kinds of colour blindness.
var palette = [...]uint32{
	0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9,
	0x552200, 0x223399, 0xaacc77, 0x883344, 0x776633, 0x443355,
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(opacity * 0xff)
	return c
}

func (s Style) colour() color.NRGBA {
	switch s {
	case Ink:
		return ink
	case Grey:
		return rgb(0x737c85)
	case Pale:
		return rgb(0xb9bfc5)
	case shade:
		return spanFill
	}
	return rgb(palette[int(s)%len(palette)])
}

// rank orders a legend: numbered styles first, and by number.
func (s Style) rank() int {
	if s < 0 {
		return math.MaxInt16 - int(s)
	}
	return int(s)
}

// A shape is a regular polygon, turned by a share of the full circle and scaled
// so that all look equally large.
type shape struct {
	corners     int
	turn, scale float64
}

var shapes = [...]shape{{12, 0, 1}, {4, 0.125, 1.25}, {3, 0.25, 1.4}, {4, 0, 1.3}, {3, 0.75, 1.4}, {3, 0, 1.4}}

func (s Style) hollow() bool { return s >= 0 && int(s)/len(shapes)%2 == 1 }

func (s Style) symbol(centre vg.Point, radius vg.Length) vg.Path {
	n := max(int(s), 0)
	form := shapes[(n+n/len(palette))%len(shapes)]
	corners := make([]vg.Point, form.corners)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * (form.turn + float64(i)/float64(form.corners)))
		corners[i] = centre.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius * vg.Length(form.scale)))
	}
	return polygon(corners...)
}
