//go:build browser

package analysis_test

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/analysis/internal/testrun"
	"github.com/parlab/parlab/internal/testenv"
)

//go:embed testdata/inspect.js
var inspectors string

// A tab is the report, open in a real browser.
type tab struct {
	*testing.T
	ctx context.Context
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// ask evaluates an expression, which may call the functions of inspect.js.
func ask[T any](t tab, expression string) T {
	t.Helper()
	answer, err := chromedp.Run(t.ctx, chromedp.Evaluate[T]("(() => {"+inspectors+"; return "+expression+"})()"))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return answer
}

func (t tab) expectNone(expression string) {
	t.Helper()
	for _, fault := range ask[[]string](t, expression) {
		t.Errorf("%s: %s", expression, fault)
	}
}

func TestReportInABrowser(t *testing.T) {
	browser := testenv.Browser(t)
	for _, run := range []struct {
		name, dir string
		figures   int
	}{{"crowded", testrun.Crowded(t, 24).Dir, 34}, {"one agent", lonely(t).Dir, 3}} {
		if _, err := analysis.Report(t.Context(), run.dir); err != nil {
			t.Fatal(err)
		}
		alone := filepath.Join(t.TempDir(), "report.html") // away from plots/, since it must need nothing
		if err := os.Rename(filepath.Join(run.dir, "report.html"), alone); err != nil {
			t.Fatal(err)
		}
		for _, width := range []int64{360, 1280} {
			t.Run(fmt.Sprint(run.name, " at ", width), func(t *testing.T) {
				page := tab{t, browser}
				page.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate((&url.URL{Scheme: "file", Path: alone}).String()))
				page.unfold()
				page.checkLayout(run.figures)
				if run.name == "crowded" {
					page.checkNamesStayText()
					page.checkSorting()
					page.checkReplay()
				}
			})
		}
	}
}

// unfold follows the link to a folded section, and then opens them all.
func (t tab) unfold() {
	t.do(chromedp.Click(chromedp.CSS("nav a:last-of-type")))
	if open := ask[[]string](t, "texts('details.section[open] h2')"); !slices.Equal(open, []string{"The spec"}) {
		t.Errorf("the last link opens %q", open)
	}
	ask[int](t, "all('details.section').map(fold => { fold.removeAttribute('name'); fold.open = true }).length")
}

func (t tab) checkLayout(figures int) {
	if n := ask[int](t, "all('img').filter(img => img.naturalWidth > 0).length"); n != figures {
		t.Errorf("%d figures are shown, want %d: %q", n, figures, ask[[]string](t, "all('img').map(img => img.alt.slice(0, 30))"))
	}
	if first := ask[string](t, "all('h2')[0].textContent"); first != "Findings" {
		t.Errorf("the page leads with %q", first)
	}
	t.expectNone("performance.getEntriesByType('resource').map(entry => entry.name)")
	t.expectNone("overflows()")
	t.expectNone("all('img').flatMap(figureFaults)")
	// The inspector itself must see a clash, a clipped label and tiny type.
	const faulty = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 50"><text x="5" y="20">one</text>` +
		`<text x="9" y="22">two</text><text x="90" y="45">three</text><text x="5" y="45" font-size="1">four</text></svg>`
	if faults := ask[[]string](t, "textFaults(`"+faulty+"`, 100)"); len(faults) != 3 {
		t.Errorf("the inspector found %q, want three faults", faults)
	}
}

func (t tab) checkNamesStayText() {
	if ask[bool](t, "'broken' in window || all('img[src=x], main b, main script').length > 0") {
		t.Error("a name became markup")
	}
	for _, place := range []string{"#findings", "h2", "td", "h4", "pre"} {
		if !strings.Contains(ask[string](t, "texts('"+place+"').join()"), testrun.Markup) {
			t.Errorf("no %s shows the name as it was given", place)
		}
	}
}

func (t tab) checkSorting() {
	const table = "#section-3 details.table:first-of-type "
	column := 1 + slices.Index(ask[[]string](t, "texts('"+table+"th')"), "Moves over par")
	button, cells := fmt.Sprintf("%sth:nth-child(%d) button", table, column), fmt.Sprintf("%std:nth-child(%d)", table, column)
	for _, direction := range []float64{1, -1} {
		t.do(chromedp.Click(chromedp.CSS(button)))
		values := ask[[]*float64](t, "all('"+cells+"').map(cell => Number(cell.dataset.value))")
		known := slices.Index(values, nil)
		if known < 5 || slices.ContainsFunc(values[known:], func(v *float64) bool { return v != nil }) {
			t.Fatalf("blanks start at row %d of %d, and must all come last", known, len(values))
		}
		for i := 1; i < known; i++ {
			if direction*(*values[i]-*values[i-1]) < 0 {
				t.Errorf("direction %v: %v follows %v", direction, *values[i], *values[i-1])
			}
		}
	}
}

func (t tab) checkReplay() {
	const card = "#section-2 .shelf:first-of-type .replay:first-child "
	expect := func(want string) {
		t.Helper()
		if got := ask[string](t, "texts('"+card+".board span').map(s => s || '.').join(' ') + ' | ' + texts('"+card+"output')"); got != want {
			t.Errorf("the replay shows %q, want %q", got, want)
		}
	}
	forward, back := chromedp.Click(chromedp.CSS(card+".forward")), chromedp.Click(chromedp.CSS(card+".back"))
	t.do(back)
	expect(". <b> . . 杯 <b> . . 杯 <b> . . <b> 杯 杯 . | move 0 of 3")
	t.do(forward, forward, forward, forward)
	expect("<b> . 杯 . <b> . 杯 . <b> . 杯 . <b> . 杯 . | move 3 of 3: 2>3")
	t.do(back, back)
	expect(". <b> . . . <b> 杯 . . <b> 杯 . <b> 杯 杯 . | move 1 of 3: 1>3")
}
