package spec

import (
	"sort"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/parlab/parlab/internal/usererr"
)

// findLines records the line of every key, which the decoder forgets. It leaves
// faults of syntax to the decoder.
func (f *File) findLines() error {
	f.lines = map[string]int{}
	finder := lineFinder{lines: f.lines, lengths: map[string]int{}}
	for i := range len(f.Text) {
		if f.Text[i] == '\n' {
			finder.ends = append(finder.ends, i)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(f.Text))
	for table := ""; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			finder.value(finder.key(table, node), node.Value(), 0)
		case unstable.Table, unstable.ArrayTable:
			table = finder.key("", node)
		}
		if finder.tooDeep {
			return usererr.Errorf("%s:%d: a key is too long, or tables and lists nest more than %d deep; no spec needs that",
				f.Name, finder.line, maxNesting)
		}
	}
	return nil
}

type lineFinder struct {
	ends    []int          // the offsets of the line ends
	lines   map[string]int // the result
	lengths map[string]int // of each array of tables, so far
	line    int            // of the latest key
	tooDeep bool
}

const maxKeyPath = 1000

// key records each part of the node's dotted key, and returns the whole path.
func (l *lineFinder) key(path string, node *unstable.Node) string {
	for depth, part := 0, node.Key(); part.Next(); depth++ {
		l.line = 1 + sort.SearchInts(l.ends, int(part.Node().Raw.Offset))
		path += "." + string(part.Node().Data)
		if depth > maxNesting || len(path) > maxKeyPath {
			l.tooDeep = true
			break
		}
		l.record(path)
		if node.Kind == unstable.ArrayTable && part.IsLast() {
			l.lengths[path]++
		}
		if n := l.lengths[path]; n > 0 {
			path += "." + strconv.Itoa(n-1)
			l.record(path)
		}
	}
	return path
}

func (l *lineFinder) record(path string) {
	if l.lines[path] == 0 {
		l.lines[path] = l.line
	}
}

func (l *lineFinder) value(path string, node *unstable.Node, depth int) {
	l.tooDeep = l.tooDeep || depth > maxNesting
	for i, child := 0, node.Children(); !l.tooDeep && child.Next(); i++ {
		if item := child.Node(); item.Kind == unstable.KeyValue {
			l.value(l.key(path, item), item.Value(), depth+1)
		} else {
			l.value(path+"."+strconv.Itoa(i), item, depth+1)
		}
	}
}
