package tune

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/specfile"
	"github.com/parlab/parlab/internal/usererr"
)

// The limits of a spec.
const (
	maxRows              = 5000
	minEffort, maxEffort = 0.01, 100.0
)

// A Spec is a tuning job, checked and with its files read. Make it with [Load]
// or [Parse]. Its fields start as the spec gives them, and may be changed.
type Spec struct {
	Seed uint64
	// Effort scales the simulation, from 0.01 to 100. At 1, no interval of a rate
	// is wider than ±0.03.
	Effort float64

	keys      keys
	file      *specfile.File
	table     specfile.Table // [tune], for the lines of errors
	metric    *metric
	tolerance tolerance
	curve     curve
	length    int // of a curve that has one
	par       env.Band
	start     time.Time
	// agents holds one agent, or with observed results those to choose among.
	agents []specfile.Agent
	sources
}

// keys are those of the table [tune].
type keys struct {
	Presets  []string `toml:"presets"`
	File     string   `toml:"file"`
	KeepAll  bool     `toml:"keep_all"`
	Game     string   `toml:"game"`
	Goal     string   `toml:"goal"`
	TopFirst bool     `toml:"top_first"`
	Capacity int      `toml:"capacity" range:"1,1000"`
	Zero     string   `toml:"zero"`

	Levels    int     `toml:"levels" range:"1,5000"`
	Pool      int     `toml:"pool" range:"1,5000"`
	Metric    string  `toml:"metric"`
	Tolerance float64 `toml:"tolerance" range:"0.001,1000000"`
	Effort    float64 `toml:"effort" range:"0.01,100"`

	Curve       [][]float64 `toml:"curve"`
	Shape       string      `toml:"shape"`
	From        float64     `toml:"from"`
	To          float64     `toml:"to"`
	EaseEvery   int         `toml:"ease_every" range:"2,5000"`
	Ease        float64     `toml:"ease" range:"0,1"`
	CurveFile   string      `toml:"curve_file"`
	CurveColumn string      `toml:"curve_column"`
	Repeat      int         `toml:"repeat" range:"1,5000"`
	StartDate   string      `toml:"start_date"`

	Par         string           `toml:"par"`
	NeverShrink bool             `toml:"never_shrink"`
	Pins        []specfile.Table `toml:"pins"`
	Exclude     []string         `toml:"exclude"`

	Observed       string         `toml:"observed"`
	TwoStarShare   float64        `toml:"two_star_share" range:"0.01,1"`
	ThreeStarShare float64        `toml:"three_star_share" range:"0.01,1"`
	Agent          specfile.Table `toml:"agent"`
}

// Load reads the spec that name refers to: a TOML file, or else a built-in.
func Load(name string) (*Spec, error) {
	file, err := specfile.Open(name, specfile.Tune)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

// Parse reads a spec from TOML text. Its relative paths start at the working folder.
func Parse(text string) (*Spec, error) { return parse(text, ".") }

func parse(text, dir string) (*Spec, error) {
	file, err := specfile.Parse("spec", dir, text)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

func decode(file *specfile.File) (*Spec, error) {
	top := struct {
		Seed uint64         `toml:"seed"`
		Tune specfile.Table `toml:"tune"`
	}{Seed: 1}
	if err := file.Decode(&top); err != nil {
		return nil, err
	}
	if !top.Tune.Given() {
		return nil, file.Errorf("", "the spec has no table [tune]; 'parlab init tidy-curve' writes an example")
	}
	s := &Spec{Seed: top.Seed, file: file, table: top.Tune}
	s.keys = keys{Pool: 1, Metric: "unaided_rate", Effort: 1, EaseEvery: 5, Ease: 0.25, TwoStarShare: 0.6, ThreeStarShare: 0.25}
	if err := s.table.Decode(&s.keys); err != nil {
		return nil, err
	}
	s.Effort = s.keys.Effort
	for _, step := range []func() error{s.readMetric, s.readCurve, s.readSources, s.readConstraints, s.readAgents, s.readObserved} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Spec) readMetric() (err error) {
	if s.metric, err = findMetric(s.keys.Metric); err != nil {
		return s.table.At("metric", err)
	}
	if s.tolerance = s.metric.tolerance; s.keys.Tolerance > 0 {
		s.tolerance = tolerance{absolute: s.keys.Tolerance}
	}
	return nil
}

// needs returns an error if one of the keys is given although it has no meaning.
func (s *Spec) needs(what string, has bool, keys ...string) error {
	if i := slices.IndexFunc(keys, s.table.Has); i >= 0 && !has {
		return s.table.Errorf(keys[i], "%s means nothing without %s; add that, or leave %s out", keys[i], what, keys[i])
	}
	return nil
}

func (s *Spec) readConstraints() (err error) {
	if s.keys.Par != "" {
		if s.par, err = env.ParseBand(s.keys.Par); err != nil {
			return s.table.At("par", err)
		}
	}
	if s.keys.StartDate != "" {
		if s.start, err = time.Parse(time.DateOnly, s.keys.StartDate); err != nil {
			return s.table.Errorf("start_date", "%s is no date; write it as 2027-01-04", usererr.Quote(s.keys.StartDate))
		}
	}
	switch {
	case s.keys.NeverShrink && s.game.Size == nil:
		return s.table.At("never_shrink", s.game.Missing("size", "never_shrink"))
	case s.metric.needsPar && s.game.Solve == nil:
		return s.table.At("metric", s.game.Missing("solver", "the metric "+s.keys.Metric))
	case s.keys.ThreeStarShare > s.keys.TwoStarShare:
		return s.table.Errorf("three_star_share", "three_star_share is %v and two_star_share %v; whoever earns three stars has two, so make it the smaller",
			s.keys.ThreeStarShare, s.keys.TwoStarShare)
	}
	return cmp.Or(s.needs("a file", s.keys.File != "", "keep_all"), s.readPins())
}

func (s *Spec) readAgents() (err error) {
	if s.agents, err = s.givenAgents(); err != nil {
		return err
	}
	if s.keys.Observed != "" && len(s.agents) == 1 && s.agents[0].Plan.Skill != "" {
		if s.agents, err = s.skillsOf(s.agents[0]); err != nil {
			return err
		}
	}
	for _, agent := range s.agents {
		if err := agent.Plan.Check(s.game); err != nil {
			return s.table.At("agent", err)
		}
		if s.metric.needsClock && !agent.Plan.Clock {
			return s.table.Errorf("metric", `the agent %s has no clock to give %s; use kind = "player", or another metric`, agent.Kind.Name, s.keys.Metric)
		}
	}
	stars := givesStars(s.game) && s.agents[0].Plan.Clock
	return s.needs("a game with stars and an agent with a clock", stars, "two_star_share", "three_star_share")
}

func (s *Spec) givenAgents() ([]specfile.Agent, error) {
	switch {
	case !s.keys.Agent.Given():
		kind, err := agents.FindKind("player")
		if err != nil {
			return nil, err
		}
		return s.skillsOf(specfile.Agent{Kind: kind}, "casual")
	case s.keys.Observed != "":
		return s.keys.Agent.Agents(&struct{}{})
	}
	agent, err := s.keys.Agent.Agent()
	return []specfile.Agent{agent}, err
}

// skillsOf returns the agent at each of those skills, or at all if none is named.
func (s *Spec) skillsOf(agent specfile.Agent, skills ...string) (all []specfile.Agent, err error) {
	if len(skills) == 0 {
		skills = agents.Skills()
	}
	for _, skill := range skills {
		other := specfile.Agent{Kind: agent.Kind, Values: map[string]any{}}
		maps.Copy(other.Values, agent.Values)
		other.Values["skill"] = skill
		if other.Plan, err = agent.Kind.Configure(other.Values, s.file.Dir); err != nil {
			return nil, s.table.At("agent", err)
		}
		all = append(all, other)
	}
	return all, nil
}

// levelCount returns how many levels the pack has, given how many of the designer's own can be used.
func (s *Spec) levelCount(usable int) (int, error) {
	levels := s.keys.Levels
	if len(s.presets) == 0 {
		levels = cmp.Or(levels, usable/s.keys.Pool)
	} else if s.keys.Repeat == 0 {
		levels = cmp.Or(levels, s.length)
	}
	switch {
	case levels == 0 && len(s.presets) > 0:
		return 0, s.table.Errorf("", "the number of levels is not given; add a line such as levels = 50")
	case levels*s.keys.Pool > maxRows:
		return 0, s.table.Errorf("levels", "the pack would have %d puzzles, and the limit is %d; lower levels or pool", levels*s.keys.Pool, maxRows)
	}
	return max(levels, 1), nil
}
