package main

import (
	"image"
	"image/color"
	"image/draw"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/parlab/parlab/env"
)

// Every frame has one size, because video needs it and an extra shelf widens
// the picture in the middle of an episode.
const frameWidth, frameHeight = 512, 384

var (
	vacantFill = color.RGBA{R: 0xee, G: 0xee, B: 0xee, A: 0xff}
	ink        = image.NewUniform(color.Gray{Y: 0x22})
	typeface   = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gomedium.TTF) })
)

type frame struct {
	Shape [3]int `json:"shape"`
	RGB   []byte `json:"rgb"`
}

// paint centres the picture's grid in a frame, in square cells.
func paint(p env.Picture) (frame, error) {
	rows := p.Rows + min(len(p.Captions), 1)
	const margin = 8
	side := min((frameWidth-2*margin)/max(p.Columns, 1), (frameHeight-2*margin)/max(rows, 1))
	corner := image.Pt((frameWidth-side*p.Columns)/2, (frameHeight-side*rows)/2)
	box := func(i int) image.Rectangle {
		return image.Rect(0, 0, side, side).Add(corner).Add(image.Pt(i%p.Columns, i/p.Columns).Mul(side)).Inset(1 + side/32)
	}
	face, err := newFace(side)
	if err != nil {
		return frame{}, err
	}
	canvas := image.NewRGBA(image.Rect(0, 0, frameWidth, frameHeight))
	draw.Draw(canvas, canvas.Bounds(), image.White, image.Point{}, draw.Src)
	for i, cell := range p.Cells {
		if cell.Label == "" {
			cell.Fill = vacantFill
		}
		draw.Draw(canvas, box(i), image.NewUniform(cell.Fill), image.Point{}, draw.Src)
		write(canvas, box(i), face, cell.Label)
	}
	for i, caption := range p.Captions {
		write(canvas, box(len(p.Cells)+i), face, caption)
	}
	rgb := make([]byte, 0, 3*frameWidth*frameHeight)
	for i := 0; i < len(canvas.Pix); i += 4 {
		rgb = append(rgb, canvas.Pix[i:i+3]...)
	}
	return frame{Shape: [3]int{frameHeight, frameWidth, 3}, RGB: rgb}, nil
}

func newFace(cellSide int) (font.Face, error) {
	parsed, err := typeface()
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: 0.36 * float64(cellSide), DPI: 72})
}

// write centres as much of the text as fits in the box.
func write(canvas draw.Image, box image.Rectangle, face font.Face, text string) {
	pen := font.Drawer{Dst: canvas, Src: ink, Face: face}
	runes := []rune(text)
	for len(runes) > 1 && pen.MeasureString(string(runes)) > fixed.I(box.Dx()) {
		runes = runes[:len(runes)-1]
	}
	pen.Dot = fixed.Point26_6{
		X: (fixed.I(box.Min.X+box.Max.X) - pen.MeasureString(string(runes))) / 2,
		Y: (fixed.I(box.Min.Y+box.Max.Y) + face.Metrics().CapHeight) / 2,
	}
	pen.DrawString(string(runes))
}
