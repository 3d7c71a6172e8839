// Package fitreport shows how well a fitted player foretells people's play.
package fitreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
)

// Below these, a report says that its figures are weak.
const fewMoves, fewEpisodes = 1000, 32

type report struct{ *store.Fitting }

// Page returns the report, with its figures.
func Page(f *store.Fitting) *page.Page { return report{f}.page() }

func label(p store.FittedPlayer) string {
	if p.SeesSolver {
		return "simulated player that sees the solver"
	}
	return "simulated player without the solver"
}

func correlation(v float64) string { return humanize.Number(v, 2) }
func moves(v float64) string       { return humanize.Number(v, 1) }

func (r report) lead() string {
	return fmt.Sprintf("Fitted to %s on %s of %s, and tried on %s on %s.",
		humanize.Count(r.Fitted.Moves, "move"), humanize.Count(r.Fitted.Puzzles, "puzzle"), r.Game,
		humanize.Count(r.HeldOut.Moves, "move"), humanize.Count(r.HeldOut.Puzzles, "other"))
}

// yardstick names what the players' order is compared with.
func (r report) yardstick() string {
	if slices.ContainsFunc(r.Puzzles, func(p store.TriedPuzzle) bool { return !p.Proved }) {
		return "the shortest known route"
	}
	return "par"
}

// chance words a mean log-likelihood as the chance that it stands for.
func chance(logLikelihood float64) string { return humanize.Percent(math.Exp(logLikelihood)) }

func (r report) isKept(p store.FittedPlayer) bool { return p.SeesSolver == r.SeesSolver }

// findings are about the player that was kept.
func (r report) findings() []string {
	kept := r.Players[slices.IndexFunc(r.Players, r.isKept)]
	baseline := slices.MaxFunc(r.Baselines, func(a, b store.Baseline) int { return cmp.Compare(a.LogLikelihood, b.LogLikelihood) })
	overall := []string{fmt.Sprintf("player.model holds the %s. On puzzles that it was not fitted to, it typically gives people's next move a chance of %s, "+
		"and the best simple rule gives it %s.", label(kept), chance(kept.LogLikelihood), chance(baseline.LogLikelihood))}
	if kept.LogLikelihood <= baseline.LogLikelihood {
		overall[0] += " The simple rule does as well, so do not rely on the player."
	}
	if r.Fitted.Moves < fewMoves {
		overall = append(overall, "It rests on few moves; give some thousands before you rely on it.")
	}
	overall = slices.Concat(overall, []string{r.play(kept)}, r.order(kept))
	if r.SecondsPerMove > 0 && r.HeldOutPace > 0 {
		overall = append(overall, fmt.Sprintf("Its pace is %.3g seconds a move, and people's on the held-out puzzles is %.3g.", r.SecondsPerMove, r.HeldOutPace))
	} else if r.SecondsPerMove == 0 {
		overall = append(overall, "The attempts have no times, so the player has no pace.")
	}
	return overall
}

// otherFindings are about the player that was not kept, if there were two.
func (r report) otherFindings() (findings []string) {
	for _, p := range r.Players {
		if !r.isKept(p) {
			findings = slices.Concat([]string{fmt.Sprintf("The other fit gives people's next move a chance of %s.", chance(p.LogLikelihood)), r.play(p)}, r.order(p))
		}
	}
	return findings
}

func (r report) play(p store.FittedPlayer) string {
	switch {
	case len(r.Puzzles) == 0:
		return "People solved no held-out puzzle, so the player's play is not compared with theirs."
	case p.MeanMoves == nil:
		return "The " + label(p) + " solves none of the held-out puzzles."
	}
	return fmt.Sprintf("The %s solves %s of its attempts in %s moves on average, and people %s in %s.", label(p),
		humanize.Percent(p.SolveRate), moves(*p.MeanMoves), humanize.Percent(float64(r.HeldOut.Solved)/float64(r.HeldOut.Attempts)), moves(r.MeanMoves))
}

func (r report) order(p store.FittedPlayer) []string {
	switch {
	case p.MeanMoves == nil:
		return nil
	case p.Spearman == nil || r.ParSpearman == nil || p.OverPar == nil:
		return []string{"Too few held-out puzzles differ to tell whether it orders them better than par does."}
	}
	verdict := "does as well, within chance"
	if p.OverPar.Low > 0 {
		verdict = "does worse, beyond chance"
	} else if p.OverPar.High < 0 {
		verdict = "does better, beyond chance"
	}
	text := fmt.Sprintf("It agrees with people on which puzzles take more moves with a score of %s, where 1 is the same order and 0 is chance. With %s, %s %s.",
		correlation(p.Spearman.Value), correlation(r.ParSpearman.Value), r.yardstick(), verdict)
	if p.Episodes < fewEpisodes {
		text += fmt.Sprintf(" The player is slow, and played each puzzle only %d times; more would raise its figure.", p.Episodes)
	}
	return []string{text}
}

func orNaN(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}
