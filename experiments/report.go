package experiments

import (
	"context"

	"github.com/parlab/parlab/internal/outdir"
)

func report(_ context.Context, dir string, _ *outdir.Folder) (string, error) {
	return "the tables are in " + dir + "\n", nil
}
