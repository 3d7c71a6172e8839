// Package packreport shows a tuned pack: its findings, its figures and its page.
package packreport

import (
	"strings"

	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
)

type report struct {
	*store.Pack
	stale string
}

// New returns the report with its figures, and its findings for a terminal, one on
// each line. Both begin with stale, if that is set: see [Staleness].
func New(p *store.Pack, stale string) (_ *page.Page, text string) {
	page := report{p, stale}.page()
	_, text, _ = strings.Cut(page.Text(), "\n") // the lead
	return page, text
}
