// Package page writes a report as one HTML file that needs no network and no
// other file. All text is escaped, and a policy in the page lets no script run
// but its own.
package page

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/plot/vg"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/internal/atomicfile"
)

// A Page is a whole report. It opens with its lead, one picture and a few findings.
type Page struct {
	Title string
	// Lead says in a sentence or two what the page is about.
	Lead    string
	Picture *chart.Figure
	// Findings are the main results, the weightiest first. Those past mostFindings stand further down.
	Findings []string
	Sections []Section
}

const mostFindings = 5

// Opening returns the findings that the page opens with.
func (p *Page) Opening() []string { return p.Findings[:min(len(p.Findings), mostFindings)] }

// Body returns the sections, after one for the findings that the opening has no room for.
func (p *Page) Body() []Section {
	if len(p.Findings) <= mostFindings {
		return p.Sections
	}
	return slices.Concat([]Section{{Title: "More findings", Findings: p.Findings[mostFindings:]}}, p.Sections)
}

// Figures returns its picture, and the figures of all its sections.
func (p *Page) Figures() (figures []*chart.Figure) {
	if p.Picture != nil {
		figures = append(figures, p.Picture)
	}
	for _, section := range p.Sections {
		figures = append(figures, section.Figures...)
	}
	return figures
}

// Text returns the lead and all the findings for a terminal, one on each line.
func (p *Page) Text() string {
	lines := append([]string{p.Lead}, p.Findings...)
	for _, section := range p.Sections {
		lines = append(lines, section.Findings...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// A Section shows whichever of its fields are set, in their order.
type Section struct {
	Title string
	// Folded hides the section until its title is clicked. One such section is open at a time.
	Folded   bool
	Text     string
	Findings []string
	Figures  []*chart.Figure
	Tables   []Table
	Shelves  []Shelf
	// Code is shown as it is, in a fixed width.
	Code string
}

// A Table can be sorted by any column. Its first column stays in view.
type Table struct {
	Title, Note string
	Header      []string
	Rows        [][]Cell
	// Folded hides the table until its title is clicked.
	Folded bool
}

// A Cell is text, and for a number also the value that it sorts by.
type Cell struct {
	Text string
	// Detail stands beneath in small type: an interval, a count.
	Detail  string
	Value   float64
	Numeric bool
}

// A Shelf is a titled row of puzzles.
type Shelf struct {
	Title, Note string
	Replays     []Replay
}

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

var parsed = sync.OnceValue(func() *template.Template {
	hash := sha256.Sum256([]byte(script))
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return "sha256-" + base64.StdEncoding.EncodeToString(hash[:]) },
		"anchor":     func(i int) string { return fmt.Sprint("section-", i+1) },
		"placed":     func(f *chart.Figure, images map[*chart.Figure]image) placed { return placed{f, images[f]} },
	}).Parse(layout))
})

// pageBytes is the size up to which a page takes in figures.
const pageBytes = 4_900_000

// An image is a figure as data URLs. Either is empty if there was no room for it.
type image struct {
	Wide   template.URL
	Narrow template.Srcset
}

// A placed figure is one with its image.
type placed struct {
	*chart.Figure
	Image image
}

// Write stores the page at path.
func (p *Page) Write(ctx context.Context, path string) error {
	var bare bytes.Buffer
	if err := p.render(&bare, nil); err != nil {
		return err
	}
	images := p.images(ctx, pageBytes-bare.Len())
	if err := ctx.Err(); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return p.render(w, images) })
}

func (p *Page) render(w io.Writer, images map[*chart.Figure]image) error {
	return parsed().Execute(w, struct {
		*Page
		Images map[*chart.Figure]image
	}{p, images})
}

// images draws the figures for wide screens and then for phones, while room lasts.
func (p *Page) images(ctx context.Context, room int) map[*chart.Figure]image {
	figures := p.Figures()
	embed := func(f *chart.Figure, width vg.Length) string {
		if ctx.Err() != nil {
			return ""
		}
		url := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(f.SVG(width))
		size := len(url) + strings.Count(url, "+")*len("#43;") // as escaped
		if size > room {
			return ""
		}
		room -= size
		return url
	}
	images := map[*chart.Figure]image{}
	for _, f := range figures {
		images[f] = image{Wide: template.URL(embed(f, chart.PageWidth))}
	}
	for _, f := range figures {
		images[f] = image{images[f].Wide, template.Srcset(embed(f, chart.PhoneWidth))}
	}
	return images
}
