package fileview

import (
	"encoding/binary"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/ranks"
)

// A share is one rank's part in a two-phase call, or what of it lies in one stripe.
type share struct {
	layout
	rank     int
	first, n int64
	lo, hi   int64  // its span in the file
	text     string // of the filetype, which is parsed only if a stripe needs it
}

// before returns how many bytes of the share lie below a file offset.
func (s *share) before(offset int64) int64 {
	if s.n == 0 || offset <= s.lo {
		return 0
	}
	return s.below(s.first, s.n, offset)
}

// shareHeader is the bytes of the six numbers that precede the filetype's text.
const shareHeader = 6 * 8

// encode leaves the spare byte that ranks.Exchange wants.
func (s *share) encode() []byte {
	message := make([]byte, 0, shareHeader+len(s.text)+1)
	for _, number := range []int64{s.disp, int64(s.rep), s.first, s.n, s.lo, s.hi} {
		message = binary.LittleEndian.AppendUint64(message, uint64(number))
	}
	return append(message, s.text...)
}

func decodeShare(m ranks.Message) (share, error) {
	if len(m.Data) < shareHeader {
		return share{}, fmt.Errorf("rank %d sent no layout: %w", m.Rank, ranks.ErrOutOfStep)
	}
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(m.Data[8*i:])) }
	return share{
		layout: layout{disp: number(0), rep: datatype.Rep(number(1))}, rank: m.Rank,
		first: number(2), n: number(3), lo: number(4), hi: number(5), text: string(m.Data[shareHeader:]),
	}, nil
}

// within returns the part of the share that lies from lo to hi in the file.
func (s *share) within(lo, hi int64) (part share, err error) {
	if s.hi <= lo || hi <= s.lo {
		return part, nil
	}
	if s.filetype == nil {
		filetype, err := datatype.Parse(s.text)
		if err != nil {
			return part, err
		}
		s.layout = newLayout(s.disp, filetype, s.rep)
	}
	skip := s.before(lo)
	part = share{layout: s.layout, rank: s.rank, first: s.first + skip, n: s.before(hi) - skip}
	part.lo, part.hi, err = s.span(part.first, part.n)
	return part, err
}
