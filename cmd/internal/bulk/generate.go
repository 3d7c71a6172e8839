package bulk

import (
	"context"
	"strconv"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/usererr"
)

// The most puzzles, and the most days, that one job generates.
const (
	maxCount = 1_000_000_000
	maxDays  = 100_000
)

// Generating is the job of dealing a preset's puzzles. The records depend on
// neither Workers nor, for the puzzles that both have, Count.
type Generating struct {
	Preset *env.Preset
	// Capacity resizes the preset if it is not zero.
	Capacity int
	Count    int
	Seed     uint64
	// Date, unless it is zero, asks for the dailies from that day on. Seed then plays no part.
	Date  time.Time
	Order env.Order
	// Workers is how many cores to use; zero for all.
	Workers int
}

// Layout returns the job's columns, which hold all that it takes to read the
// puzzles back as they were dealt.
func (job Generating) Layout() Layout {
	layout := Layout{dated: !job.Date.IsZero()}
	if job.Preset.Stars != (env.StarTimes{}) {
		layout.more = []string{"two_stars", "three_stars"}
	}
	return layout
}

// Deal returns the job's index-th puzzle, from 0.
func (job Generating) Deal(ctx context.Context, index int) (env.Puzzle, error) {
	preset, err := job.Preset.Resize(job.Capacity)
	if err != nil {
		return env.Puzzle{}, err
	}
	if job.Date.IsZero() {
		return preset.Generate(ctx, job.Seed, index, job.Order)
	}
	return preset.Daily(ctx, job.Date.AddDate(0, 0, index), job.Order)
}

// Run gives sink a record for each puzzle.
func (job Generating) Run(ctx context.Context, sink Sink) error {
	most := maxCount
	if !job.Date.IsZero() {
		most = maxDays
	}
	if job.Count < 1 || job.Count > most {
		return usererr.Errorf("a count of %d is out of range; ask for 1 to %d puzzles", job.Count, most)
	}
	stars := []float64{job.Preset.Stars.Two, job.Preset.Stars.Three}
	return inOrder(ctx, job.Workers, sink, func(p *pipeline[int]) error {
		for index := 0; index < job.Count && p.put(index); {
			index++
		}
		return nil
	}, func(ctx context.Context, index *int, _ int) (Record, error) {
		p, err := job.Deal(ctx, *index)
		if err != nil {
			return Record{}, err
		}
		r := newRecord(strconv.Itoa(*index+1), &p, puzzlefile.View{})
		if r.Capacity, r.More = job.Capacity, stars; !job.Date.IsZero() {
			r.Date = job.Date.AddDate(0, 0, *index).Format(time.DateOnly)
		}
		return r, nil
	})
}
