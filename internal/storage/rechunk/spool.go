package rechunk

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/segment"
)

// pieceBytes move to or from the file at a time, and so stay in the cache on the way.
const pieceBytes = 512 << 10

// A spool is the temporary file, which is made on first use.
type spool struct{ *compressed.Spooled }

func (s *spool) open() (err error) {
	if s.Spooled == nil {
		s.Spooled, err = compressed.NewSpooled()
	}
	return err
}

func (s *spool) close() error {
	file := s.Spooled
	if file == nil {
		return nil
	}
	s.Spooled = nil
	return file.Close()
}

// throughFile rechunks a part that does not fit in memory. In the file, the
// output's blocks lie one after another. Each consists of the pieces in which it
// meets the input's blocks, and each piece is in C order.
func (r *run) throughFile(ctx context.Context, part Box) error {
	if err := r.spool.open(); err != nil {
		return err
	}
	in, out := tile(part, r.plan.from, r.plan.in), tile(part, r.plan.to, r.plan.out)
	offsetOf := func(piece Box) int64 {
		block := out.around(piece)
		return (block.position(part) + piece.position(block)) * r.Size
	}
	spill := func(ctx context.Context, box Box, block []byte) error {
		return r.movePieces(ctx, out.within(box), box, block, offsetOf, r.spool.put)
	}
	fetch := func(ctx context.Context, box Box, block []byte) error {
		return r.movePieces(ctx, in.within(box), box, block, offsetOf, r.spool.get)
	}
	if err := r.relay(ctx, in, 0.5, r.Read, spill); err != nil {
		return err
	}
	return r.relay(ctx, out, 0.5, fetch, r.writeChunks)
}

// A mover moves len(buffer) bytes of a piece, from its byte first on, to or from an offset of the file.
type mover func(piece segment.Buffer, first int64, buffer []byte, offset int64) error

// movePieces moves every piece of a block. Its workers' piece buffers are no part
// of writing chunks, so the two may go on at once.
func (r *run) movePieces(ctx context.Context, pieces tiling, box Box, block []byte, offsetOf func(Box) int64, move mover) error {
	steps := (pieces.largest()*r.Size-1)/pieceBytes + 1
	return r.each(ctx, pieces.count()*steps, func(w *worker, i int64) error {
		piece, first := pieces.box(i/steps), i%steps*pieceBytes
		n := min(pieceBytes, piece.Elements()*r.Size-first)
		if n <= 0 {
			return nil
		}
		layout, err := piece.layoutIn(box, block, r.Size)
		if err != nil {
			return err
		}
		w.piece = sized(w.piece, n)
		return move(layout, first, w.piece, offsetOf(piece)+first)
	})
}

func (s *spool) put(piece segment.Buffer, first int64, buffer []byte, offset int64) error {
	if _, err := segment.Pack(buffer, piece, first, datatype.Native); err != nil {
		return err
	}
	if _, err := s.File().WriteAt(buffer, offset); err != nil {
		return fmt.Errorf("cannot write the temporary file (TMPDIR sets the folder): %w", err)
	}
	return nil
}

func (s *spool) get(piece segment.Buffer, first int64, buffer []byte, offset int64) error {
	if _, err := s.ReadAt(buffer, offset); err != nil {
		return fmt.Errorf("cannot read the temporary file: %w", err)
	}
	_, err := segment.Unpack(piece, buffer, first, datatype.Native)
	return err
}
