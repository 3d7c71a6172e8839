package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastHeap is how far the heap may grow before it is collected. Jobs stream, so little
// is live, and the collector would otherwise run every few megabytes and take a tenth of the time.
const leastHeap = 80 << 20

// collectSeldom sets the collector's pace for leastHeap, now and after each collection.
// Larger heaps keep Go's usual pace, and so does a process whose user has chosen one.
func collectSeldom() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const usualPercent, smallest = 100, 8 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(usualPercent, int(100*leastHeap/max(live[0].Value.Uint64(), smallest))-100))
	runtime.AddCleanup(new(*byte), func(struct{}) { collectSeldom() }, struct{}{})
}
