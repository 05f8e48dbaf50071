package engine

import (
	"errors"
	"slices"

	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine/basic"
)

// units moves n whole units of a run, which may be more than it has.
func (m *mover) units(s *step, at, pos, n int64) {
	size := n * s.Unit.Stream
	if s.kernels == nil {
		m.convert(s.Unit, at, m.stream[pos:pos+size], pos)
	} else {
		m.grid(s, size, at, pos, once, once)
	}
}

// partOfRun moves the bytes from first to end of a run's stream.
func (m *mover) partOfRun(s *step, at, pos, first, end int64) {
	u := s.Unit
	k, last := first/u.Stream, end/u.Stream
	pos -= first
	if skip := first - k*u.Stream; skip > 0 {
		m.fragment(u, at+k*u.Width, pos+first, skip, min(end-k*u.Stream, u.Stream))
		k++
	}
	if k < last && m.err == nil {
		m.units(s, at+k*u.Width, pos+k*u.Stream, last-k)
	}
	if rest := end - last*u.Stream; rest > 0 && k <= last && m.err == nil {
		m.fragment(u, at+last*u.Width, pos+last*u.Stream, 0, rest)
	}
}

var codecs = [...]external32.Codec{
	basic.Bool: external32.Bool, basic.WChar: external32.WChar, basic.Long: external32.Long,
	basic.UnsignedLong: external32.UnsignedLong, basic.LongDouble: external32.LongDouble,
}

// convert moves the units that packed holds through their codec. They start at
// byte pos of the stream.
func (m *mover) convert(u basic.Unit, at int64, packed []byte, pos int64) {
	native, external, rep := m.data[at:at+int64(len(packed))/u.Stream*u.Width], packed, m.plan.stream
	encode := !m.unpack
	if m.plan.layout != basic.Native {
		native, external, rep, encode = external, native, m.plan.layout, !encode
	}
	var err error
	if encode {
		err = encodeAs(rep, u.Kind, external, native)
	} else {
		err = decodeFrom(rep, u.Kind, native, external)
	}
	if err == nil {
		return
	}
	m.err, m.failedAt = err, pos
	if bad, ok := errors.AsType[*external32.RangeError](err); ok {
		m.failedAt += bad.Index * u.Stream
	}
}

func encodeAs(rep basic.Rep, kind basic.Kind, dst, src []byte) error {
	err := codecs[kind].Encode(dst, src)
	if rep == basic.External32 {
		return err
	}
	size := int(kind.Size(rep))
	if bad, ok := errors.AsType[*external32.RangeError](err); ok {
		dst = dst[:int(bad.Index)*size]
	}
	for value := range slices.Chunk(dst, size) {
		slices.Reverse(value)
	}
	return err
}

func decodeFrom(rep basic.Rep, kind basic.Kind, dst, src []byte) error {
	if rep == basic.External32 {
		return codecs[kind].Decode(dst, src)
	}
	// The source is not ours to change, so it is reversed a piece at a time.
	var reversed [256]byte
	size, wide := int(kind.Size(rep)), int(kind.Size(basic.Native))
	for len(src) > 0 {
		n := copy(reversed[:], src)
		for value := range slices.Chunk(reversed[:n], size) {
			slices.Reverse(value)
		}
		if err := codecs[kind].Decode(dst[:n/size*wide], reversed[:n]); err != nil {
			return err
		}
		dst, src = dst[n/size*wide:], src[n:]
	}
	return nil
}
