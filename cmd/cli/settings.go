package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/usererr"
)

func flagName(option string) string { return strings.ReplaceAll(option, "_", "-") }

var shellWord = regexp.MustCompile(`^[\w.,/=+-]+$`)

// asFlag is the command line's spelling of an option, for messages from below.
func asFlag(option string, value any) string {
	flag, text := "--"+flagName(option), fmt.Sprint(value)
	switch {
	case value == nil, value == true:
		return flag
	case value == false:
		return flag + "=false"
	case shellWord.MatchString(text):
		return flag + " " + text
	}
	return flag + " '" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// readingFlags adds the flags that say what a puzzle's text cannot: its game, where it is, its
// encoding, and the games' options. Add them last, as an option gives way to a flag of its name.
func readingFlags(cmd *cobra.Command, o *puzzlefile.Options) {
	var games []string
	for _, g := range env.Games() {
		games = append(games, g.Name)
	}
	choiceFlag(cmd, &o.Game, "game", "", "the `GAME` of every puzzle that is read: "+strings.Join(games, " or ")+" (default: recognise each)", games...)
	cmd.Flags().StringVar(&o.Select, "select", "", "a jq `FILTER`, such as .levels[], that picks the levels out of each file")
	cmd.Flags().StringVar(&o.Encoding, "encoding", "", "the `NAME` of the encoding of level files that are neither UTF-8 nor UTF-16, such as windows-1252")
	for _, option := range env.GameOptions() {
		name, usage := flagName(option.Name), option.About
		if cmd.Flags().Lookup(name) != nil {
			continue
		}
		if option.Name == env.VariantOption {
			usage, option.Choices = "a variant of the rules, as `KEY[=VALUE]`; repeat it for more ('parlab list variants' shows them)", variantForms()
		} else if len(option.Choices) > 0 {
			usage += ": " + strings.Join(option.Choices, " or ")
		}
		flag := cmd.Flags().VarPF(&setting{option, &o.Settings}, name, "", usage)
		if option.Unset == false {
			flag.NoOptDefVal = "true"
		}
		completeFlag(cmd, name, option.Choices...)
	}
}

func variantForms() (forms []string) {
	for _, g := range env.Games() {
		for _, variant := range g.Variants {
			forms = append(forms, variant.Forms()...)
		}
	}
	return forms
}

// A setting is the flag of a game's option.
type setting struct {
	env.GameOption
	settings *env.Settings
}

func (s *setting) Type() string   { return fmt.Sprintf("%T", s.Unset) }
func (s *setting) String() string { return fmt.Sprint(cmp.Or((*s.settings)[s.Name], s.Unset)) }

func (s *setting) Set(text string) (err error) {
	var value any = text
	switch s.Unset.(type) {
	case bool:
		value, err = strconv.ParseBool(text)
	case int:
		value, err = strconv.ParseInt(text, 0, 64)
	}
	if err == nil {
		*s.settings, err = s.settings.And(s.Name, value)
	}
	return err
}

// refuseFileFlags returns an error if a flag that only concerns the puzzles of a
// file is given to a command that reads none. The remedy says how to give one.
func refuseFileFlags(cmd *cobra.Command, settings env.Settings, remedy string, more ...string) error {
	flags := append([]string{"game", "select", "encoding"}, more...)
	for _, option := range env.GameOptions() {
		if !option.Rule && settings[option.Name] != nil {
			flags = append(flags, flagName(option.Name))
		}
	}
	if i := slices.IndexFunc(flags, cmd.Flags().Changed); i >= 0 {
		return usererr.Errorf("--%s is for puzzles that you give; leave it out, or %s", flags[i], remedy)
	}
	return nil
}
