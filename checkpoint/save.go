package checkpoint

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
)

// Save writes the items to a new file, which then replaces the one at path. It
// returns once the file would survive a loss of power. Whatever happens, path
// holds either what it held before or the whole new checkpoint.
//
// The bytes of the file depend on the items alone, not on the ranks or the host.
func Save(ctx context.Context, path string, items []Item, opts ...Option) error {
	return save(ctx, path, items, newConfig(opts))
}

func save(ctx context.Context, path string, items []Item, cfg config) error {
	p, d, err := begin(ctx, path, items, cfg)
	if err != nil {
		return err
	}
	defer d.discard()
	if err := p.write(ctx, path, cfg.comm, d); err != nil {
		return err
	}
	if err := ranks.Agree(ctx, cfg.comm, d.flush()); err != nil {
		return err
	}
	// A context that ends now must not report a finished checkpoint as failed.
	return ranks.Agree(context.WithoutCancel(ctx), cfg.comm, d.commit(ctx))
}

func begin(ctx context.Context, path string, items []Item, cfg config) (*plan, *draft, error) {
	if cfg.comm == nil {
		return nil, nil, nilComm(path)
	}
	p, err := newPlan(ctx, path, items, cfg)
	if err != nil {
		return nil, nil, err
	}
	d, err := newDraft(ctx, path, cfg)
	return p, d, err
}

// write is collective. Every byte of the file, but for zeros of padding, goes to
// the w of one rank.
func (p *plan) write(ctx context.Context, path string, c comm.Comm, w io.WriterAt) error {
	t := &tally{layout: p.layout}
	m := &mover{layout: p.layout, path: path, comm: c, tile: tileSize, writing: true, open: func(r region) regionIO {
		return &regionWriter{t, r, w}
	}}
	if err := m.moveAll(ctx, p.arrays, nil); err != nil {
		return err
	}
	tallies, err := ranks.Gather(ctx, c, t.shares, nil)
	if err != nil {
		return err
	}
	if c.Rank() == 0 {
		header := p.Encode()
		_, err = w.WriteAt(header, 0)
		if err == nil {
			_, err = w.WriteAt(encodeTable(p.layout, header, tallies), p.Table().Begin)
		}
	}
	return ranks.Agree(ctx, c, err)
}

// A regionWriter sums what passes through it.
type regionWriter struct {
	tally  *tally
	region region
	file   io.WriterAt
}

func (w *regionWriter) WriteAt(p []byte, off int64) (int, error) {
	w.tally.add(w.region, p, off-w.region.Begin)
	return w.file.WriteAt(p, off)
}

// RanksAreDisjoint tells a view what the plan has checked, so that it need not.
func (*regionWriter) RanksAreDisjoint() {}

// ReadAt fails, since bytes that a view read and wrote back would count twice.
func (w *regionWriter) ReadAt([]byte, int64) (int, error) { return 0, errors.ErrUnsupported }
