package textio

import (
	"context"
	"io"
)

// Until returns a reader of r that fails as soon as ctx is done, even while r,
// a terminal or a pipe, keeps it waiting.
func Until(ctx context.Context, r io.Reader) io.Reader { return &untilDone{ctx: ctx, source: r} }

type untilDone struct {
	ctx    context.Context
	source io.Reader
	buffer []byte // a read that was given up may still write here
}

func (u *untilDone) Read(p []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	if len(u.buffer) < len(p) {
		u.buffer = make([]byte, len(p))
	}
	var n int
	done := make(chan error, 1)
	go func(buffer []byte) {
		var err error
		n, err = u.source.Read(buffer)
		done <- err
	}(u.buffer[:len(p)])
	select {
	case err := <-done:
		return copy(p, u.buffer[:n]), err
	case <-u.ctx.Done():
		return 0, u.ctx.Err()
	}
}
