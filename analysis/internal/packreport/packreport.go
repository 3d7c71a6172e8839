// Package packreport shows a tuned pack: its findings, its figures and its page.
package packreport

import (
	"strings"

	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
)

type report struct{ *store.Pack }

// Terminal returns the findings, one on each line.
func Terminal(p *store.Pack) string { return strings.Join(report{p}.findings(), "\n") + "\n" }

// Page returns the report, with its figures.
func Page(p *store.Pack) *page.Page { return report{p}.page() }
