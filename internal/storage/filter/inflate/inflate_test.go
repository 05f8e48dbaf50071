package inflate

import (
	"bytes"
	"compress/flate"
	"hash/adler32"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/compressible"
	"github.com/dtio/dtio/internal/testkit/fence"
)

const room = 1 << 18

// A judge compares both loops with the standard library, in fenced memory.
type judge struct{ in, out []byte }

func newJudge(t testing.TB) judge { return judge{fence.Pages(t, room), fence.Pages(t, room)} }

// check reports whether the stream is a right one.
func (j judge) check(t *testing.T, stream []byte) bool {
	rest := bytes.NewReader(stream)
	want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(rest), room))
	if len(want) == room || len(stream) > room {
		return false
	}
	for _, useKernel := range []bool{false, accelerated} {
		for _, size := range []int{len(want), len(want) + 2*outMargin, len(want) - 1, len(want) / 2} {
			size = min(max(size, 0), room)
			for _, atEnd := range []bool{false, true} {
				d := decoder{dst: fence.Edge(j.out, size, atEnd), src: fence.Edge(j.in, len(stream), atEnd), useKernel: useKernel}
				copy(d.src, stream)
				clear(d.dst)
				written, read, err := d.decode()
				switch {
				case wantErr != nil:
					require.Error(t, err, "the standard library says: %v", wantErr)
				case size < len(want):
					require.ErrorIs(t, err, ErrFull)
				default:
					require.NoError(t, err)
					require.True(t, bytes.Equal(want, d.dst[:written]))
					require.Equal(t, len(stream)-rest.Len(), read)
				}
			}
		}
	}
	return wantErr == nil
}

// streams returns right ones of up to 2<<logSize bytes, with all kinds of blocks.
func streams(t testing.TB, count, logSize int) (all [][]byte) {
	rng := rand.New(rand.NewPCG(1, uint64(logSize)))
	for _, level := range []int{flate.HuffmanOnly, flate.NoCompression, 1, 4, 6} {
		w, err := flate.NewWriter(nil, level)
		require.NoError(t, err)
		for range count {
			var stream bytes.Buffer
			w.Reset(&stream)
			for range 2 {
				_, err = w.Write(compressible.Mixture(rng, rng.IntN(1<<(logSize-rng.IntN(4)))))
				require.NoError(t, err)
				require.NoError(t, w.Flush())
			}
			require.NoError(t, w.Close())
			all = append(all, append(stream.Bytes(), make([]byte, rng.IntN(2)*40)...))
		}
	}
	return all
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	j := newJudge(t)
	for _, stream := range slices.Concat(streams(t, 10, 6), streams(t, 10, 12), streams(t, 6, 16)) {
		require.True(t, j.check(t, stream))
	}
}

func TestAgreesOnDamagedStreams(t *testing.T) {
	j, rng := newJudge(t), rand.New(rand.NewPCG(3, 4))
	for _, stream := range streams(t, 6, 12) {
		j.check(t, stream[:rng.IntN(len(stream))])
		for range 20 {
			damaged := slices.Clone(stream)
			damaged[rng.IntN(1+rng.IntN(len(stream)))] ^= 1 << rng.IntN(8)
			j.check(t, damaged)
		}
	}
}

// A match may reach the first byte and no farther, in whichever loop it falls.
func TestMatchesStopAtTheStart(t *testing.T) {
	j := newJudge(t)
	for _, before := range []int{1, 5, 100, 1000, 32767} {
		for _, length := range []int{3, 10} {
			for _, distance := range []int{before, before + 1} {
				require.Equal(t, distance == before, j.check(t, fixedBlock(before, length, distance)))
			}
		}
	}
}

// fixedBlock codes a match of at most 10 bytes between literals.
func fixedBlock(before, length, distance int) (stream []byte) {
	position := 0
	put := func(number, n int) {
		for i := range n {
			if position%8 == 0 {
				stream = append(stream, 0)
			}
			stream[position/8] |= byte(number >> i & 1 << (position % 8))
			position++
		}
	}
	word := func(number, n int) { put(int(bits.Reverse16(uint16(number))>>(16-n)), n) }
	literals := func(n int) {
		for i := range n {
			word(0x30+i%101, 8)
		}
	}
	put(0b011, 3)
	literals(before)
	word(length-2, 7)
	for symbol := range distanceSymbols {
		if base, extra := distanceOf(symbol); base <= distance && distance < base+1<<extra {
			word(symbol, 5)
			put(distance-base, extra)
		}
	}
	literals(2 * outMargin)
	word(0, 7)
	return stream
}

func FuzzDecode(f *testing.F) {
	for _, stream := range slices.Concat(streams(f, 2, 6), streams(f, 3, 12), streams(f, 1, 16)) {
		f.Add(stream)
	}
	f.Add(fixedBlock(100, 5, 100))
	j := newJudge(f)
	f.Fuzz(func(t *testing.T, stream []byte) { j.check(t, stream) })
}

func TestAdler32(t *testing.T) {
	for _, data := range [][]byte{compressible.Mixture(rand.New(rand.NewPCG(5, 6)), 70000), bytes.Repeat([]byte{255}, 70000)} {
		for _, n := range []int{0, 1, 63, 64, 65, 4095, 4096, 4097, 5553, 69999} {
			require.Equal(t, adler32.Checksum(data[1:][:n]), Adler32(data[1:][:n]), n)
		}
	}
}
