package tidy

import "github.com/parlab/parlab/env"

const (
	capacityOption = "capacity"
	topFirstOption = "top_first"
	zeroOption     = "zero"
)

var options = []env.GameOption{
	{Name: capacityOption, About: "how many items a shelf holds, if not 4", Unset: 0, Rule: true},
	{Name: topFirstOption, About: "shelves are listed from the top down", Unset: false},
	{Name: zeroOption, About: "what 0 stands for, in a file that could mean either", Unset: "", Choices: []string{env.ZeroIsEmpty, env.ZeroIsKind}},
}
