package export

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// card returns the dataset card, in Markdown.
func (j *job) card() string {
	var c page
	c.line("# A parlab dataset\n\nPuzzles and play from one parlab run, as %s. %s\n", j.Format, j.provenance())
	j.contents(&c)
	if j.Split != "" {
		j.splitting(&c)
	} else {
		c.line("The data is not split, so it has no test side.\n")
	}
	if j.Observations {
		j.environments(&c)
	}
	j.columns(&c)
	fence := "```"
	for strings.Contains(j.run.Spec, fence) {
		fence += "`"
	}
	c.line("## How it was made\n\nBy `parlab run`, version %s, with the seed %d and this spec:\n", j.run.Program, j.run.Seed)
	c.line("%stoml\n%s\n%s", fence, strings.TrimSpace(j.run.Spec), fence)
	return c.String()
}

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// table starts a table, and row adds to it.
func (p *page) table(heads ...any) {
	p.row(heads...)
	p.line("%s|", strings.Repeat("|---", len(heads)))
}

var markup = regexp.MustCompile("[][\\\\`*<>|&~$]|\\b_|_\\b")

// A jsonCell is JSON that can be copied from the card, rendered or not.
type jsonCell string

// inCode respells the marks that would end a code span or a cell. JSON has them only in strings.
var inCode = strings.NewReplacer("`", `\u0060`, "|", `\u007c`)

// row writes cells as plain text, whatever names are in them.
func (p *page) row(cells ...any) {
	for _, c := range cells {
		if text, ok := c.(jsonCell); ok {
			p.WriteString("| `" + inCode.Replace(string(text)) + "` ")
			continue
		}
		p.WriteString("| " + markup.ReplaceAllString(strings.Join(strings.Fields(fmt.Sprint(c)), " "), `\$0`) + " ")
	}
	p.line("|")
}

const recordedKind = "recorded"

// provenance says who played.
func (j *job) provenance() string {
	for _, p := range j.pairings() {
		if p.agent.Kind == recordedKind {
			return "The play is simulated, except that agents of the kind recorded replay what was recorded elsewhere."
		}
	}
	return "The play is simulated: programs made every move, and no person did."
}

func (j *job) contents(c *page) {
	c.line("## Contents\n")
	switch {
	case j.Format == Minari:
		c.table("Dataset", "Episodes")
	case j.Split == "":
		c.table("Table", "Rows")
	default:
		c.table("Table", "Rows", "Train", "Validation", "Test")
	}
	for _, o := range j.written {
		switch name := j.pattern(o); {
		case j.Format == Minari || j.Split == "":
			c.row(name, o.rows)
		case j.Split == ByState && o.name != steps:
			c.row(name, o.rows, "", "", "")
		default:
			c.row(name, o.rows, o.bySide[0], o.bySide[1], o.bySide[2])
		}
	}
	c.line("")
	c.table("Set", "Source", "Puzzles")
	for _, set := range j.run.Sets {
		if chosen(set.Name, j.Sets) {
			c.row(set.Name, set.Preset+set.File, set.Count)
		}
	}
	c.line("")
	c.table("Agent", "Kind", "Episodes a puzzle", "Simulates a person")
	for _, agent := range j.run.Agents {
		if chosen(agent.Name, j.Agents) {
			c.row(agent.Name, agent.Kind, agent.Repeats, map[bool]string{true: "yes", false: "no"}[agent.Simulated])
		}
	}
	c.line("")
}

// pattern returns what a reader is given to find an output.
func (j *job) pattern(o output) string {
	if j.Format == Minari {
		return o.name
	}
	return j.fileName(o.name, "*")
}

func (j *job) splitting(c *page) {
	c.line("## Split\n\nBy %s, in the shares %d, %d and %d, with the seed %d. "+
		"Positions that differ only by relabelling count as one; a board and its mirror image may lie on two sides.\n",
		j.Split, j.Shares[0], j.Shares[1], j.Shares[2], j.Seed)
	if j.Split == ByPuzzle {
		c.line("No test puzzle is also a training puzzle.")
	} else {
		c.line("Only the first step from each state is kept. Puzzles and episodes are not split, " +
			"so a test state may lie one move from a training state.")
	}
	c.line("%s\n", j.overlap())
}

// overlap says how much of the test side training has seen.
func (j *job) overlap() string {
	c := j.census
	switch {
	case c == nil:
		return "The run stored no steps, so no states were compared."
	case c.states == 0:
		return "The test side has no steps."
	case j.Split == ByState:
		return fmt.Sprintf("Of the %d test states, %d also occur in training.", c.states, c.sharedStates)
	}
	return fmt.Sprintf("Of the %d test states, %d (%.1f%%) also occur in training; they are the states of %d (%.1f%%) of the %d test steps.",
		c.states, c.sharedStates, 100*float64(c.sharedStates)/float64(c.states),
		c.sharedSteps, 100*float64(c.sharedSteps)/float64(c.steps), c.steps)
}

func (j *job) environments(c *page) {
	c.line("## Environments\n\nObservations, masks and action numbers are those of `gymnasium.make(id, **json.loads(keywords))`.\n")
	c.table("Set", "Agent", "Observation", "Actions", "Id", "Keywords")
	for _, g := range j.gyms.all {
		shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(g.env.Space().Shape()), "[]"), " ", "×")
		c.row(g.set.Name, g.agent.Name, shape, len(g.env.Actions()), g.id(), jsonCell(mustJSON(g.keywords())))
	}
	c.line("")
}

func (j *job) columns(c *page) {
	c.line("## Columns\n")
	switch j.Format {
	case Minari:
		c.line("Set `MINARI_DATASETS_PATH` to this folder, and call `minari.load_dataset`. An episode has `observations`, " +
			"`actions`, `rewards`, `terminations`, `truncations` and `infos[\"action_mask\"]`. " +
			"One whose agent gave up ends as truncated, and one with no step is left out.\n")
		return
	case CSV:
		c.line("Text is in quotes, and a null is an empty cell. Text that a spreadsheet would take for a formula has a `'` before it.\n")
	}
	for _, o := range j.written {
		c.line("### %s\n", o.name)
		c.table("Column", "Type", "Meaning")
		for _, col := range o.columns {
			c.row(col.name, col.kind, col.about)
		}
		c.line("")
	}
}

func (j *job) summary() string {
	var s page
	for _, o := range j.written {
		if j.Format == Minari {
			s.line("%s: %d episodes", o.name, o.rows)
		} else {
			s.line("%s: %d rows", filepath.Join(j.out, j.pattern(o)), o.rows)
		}
	}
	if j.census != nil {
		s.line("%s", j.overlap())
	}
	s.line("The dataset card is %s.", filepath.Join(j.out, cardFile))
	return s.String()
}
