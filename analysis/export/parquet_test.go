package export

import (
	"io"
	"runtime"
	"testing"

	"github.com/parlab/parlab/internal/textio"
)

// With the library's default pages, the memory that lists churn is quadratic in a row group's rows.
func TestListsAreWrittenWithoutChurn(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	e, err := newParquet(io.Discard, viewColumns[:1])
	for i := 0; i < 20_000 && err == nil; i++ {
		err = e.add([]textio.Cell{{Kind: textio.List, List: make([]uint8, 36)}})
	}
	if err == nil {
		err = e.finish()
	}
	runtime.ReadMemStats(&after)
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || megabytes > 100 {
		t.Errorf("writing allocated %d MB, %v; want under 100", megabytes, err)
	}
}
