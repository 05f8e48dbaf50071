package unzstd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/compressible"
	"github.com/dtio/dtio/internal/testkit/fence"
)

const room = 1 << 20

// A judge compares the kernels with the portable loops, in fenced memory, and
// both with another decoder.
type judge struct {
	in, out  []byte
	decoders []*decoder
	library  *zstd.Decoder
}

func newJudge(t testing.TB) judge {
	library, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
	require.NoError(t, err)
	t.Cleanup(library.Close)
	return judge{fence.Pages(t, room), fence.Pages(t, room), []*decoder{newDecoder(false), newDecoder(accelerated)}, library}
}

func (j judge) decode(d *decoder, frames []byte, size int, atEnd bool) ([]byte, error) {
	dst, src := fence.Edge(j.out, size, atEnd), fence.Edge(j.in, len(frames), atEnd)
	copy(src, frames)
	n, err := d.decode(dst, src, math.MaxInt)
	defer clear(dst[:n])
	return slices.Clone(dst[:n]), err
}

// check returns what the frames hold. The library may differ only in refusing
// more or less: it knows windows, and lets some damage pass.
func (j judge) check(t *testing.T, frames []byte) ([]byte, error) {
	want, wantErr := j.decode(j.decoders[0], frames, room, false)
	sizes := []int{room, 1000}
	if wantErr == nil {
		sizes = []int{len(want), min(len(want)+2*copyMargin, room), max(len(want)-1, 0), len(want) / 2}
		other, err := j.library.DecodeAll(frames, j.out[:0])
		require.True(t, err != nil || bytes.Equal(want, other), "the library has other bytes")
		clear(other)
	}
	for _, d := range j.decoders {
		for i, size := range slices.Repeat(sizes, 2) {
			got, err := j.decode(d, frames, size, i < len(sizes))
			switch {
			case wantErr != nil:
				require.Error(t, err, "the portable loops say: %v", wantErr)
			case size < len(want):
				require.ErrorIs(t, err, ErrFull)
			default:
				require.NoError(t, err)
				require.True(t, bytes.Equal(want, got))
			}
		}
	}
	return want, wantErr
}

// measurements are noisy numbers, which compress into short matches.
func measurements(rng *rand.Rand, n int) (data []byte) {
	for i := 0; len(data) < n; i++ {
		x := math.Round(256*math.Sin(float64(i)/90)+9*rng.NormFloat64()) / 256
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
	}
	return data[:n]
}

type sample struct{ plain, frames []byte }

// samples returns count of them for each of several encoders, of up to 1<<logSize bytes.
func samples(t testing.TB, count, logSize int) (all []sample) {
	rng := rand.New(rand.NewPCG(1, uint64(logSize)))
	for _, level := range []zstd.EncoderLevel{zstd.SpeedFastest, zstd.SpeedDefault, zstd.SpeedBetterCompression} {
		e, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(room),
			zstd.WithEncoderCRC(level == zstd.SpeedBetterCompression), zstd.WithAllLitEntropyCompression(true), zstd.WithZeroFrames(true))
		require.NoError(t, err)
		for i := range count {
			generate := [...]func(*rand.Rand, int) []byte{measurements, compressible.Mixture, compressible.Mixture}[i%3]
			plain := generate(rng, rng.IntN(1<<(logSize-rng.IntN(2))))
			// A stream does not state its size, and ends a block where it is flushed.
			var stream bytes.Buffer
			e.Reset(&stream)
			cut := rng.IntN(2) * rng.IntN(len(plain)+1)
			for part := range slices.Chunk(plain[:cut], cut/3+1) {
				_, err = e.Write(part)
				require.NoError(t, errors.Join(err, e.Flush()))
			}
			require.NoError(t, e.Close())
			all = append(all, sample{plain, e.EncodeAll(plain[cut:], stream.Bytes())})
		}
	}
	return all
}

func TestDecodesWhatTheLibraryWrote(t *testing.T) {
	j := newJudge(t)
	for _, s := range slices.Concat(samples(t, 20, 7), samples(t, 20, 12), samples(t, 3, 19)) {
		got, err := j.check(t, s.frames)
		require.NoError(t, err)
		require.True(t, bytes.Equal(s.plain, got))
	}
}

func TestRefusesTheDamageThatTheLibraryRefuses(t *testing.T) {
	j, rng := newJudge(t), rand.New(rand.NewPCG(3, 4))
	refused := 0
	for _, s := range samples(t, 6, 12) {
		for range 40 {
			damaged := slices.Clone(s.frames)
			damaged[rng.IntN(len(damaged))] ^= 1 << rng.IntN(8)
			_, err := j.check(t, damaged)
			_, other := j.library.DecodeAll(damaged, j.out[:0])
			if other != nil && !errors.Is(other, zstd.ErrWindowSizeExceeded) {
				require.Error(t, err, "the library says: %v", other)
				refused++
			}
		}
	}
	require.Greater(t, refused, 300)
}

// frameOf makes a frame of one compressed block, with raw literals, and count like
// sequences whose only bits are those of the offset.
func frameOf(literals []byte, count int, symbols [3]byte, offsetBits func(i int) int) []byte {
	block := binary.LittleEndian.AppendUint16(nil, uint16(len(literals)<<4|0b0100))
	block = append(append(block, literals...), byte(count), 0b01010100)
	block = append(block, symbols[:]...)
	width := int(symbols[offset])
	stream := make([]byte, count*width/8+1)
	for bit := range count * width {
		stream[bit/8] |= byte(offsetBits(count-1-bit/width) >> (bit % width) & 1 << (bit % 8))
	}
	stream[len(stream)-1] |= 1 << (count * width % 8)
	block = append(block, stream...)
	header := binary.LittleEndian.AppendUint32(nil, uint32(len(block)<<3|compressed<<1|1))[:3]
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, frameMagic), []byte{0, 0x30}, header, block)
}

// A match may reach its frame's first byte and no farther, in whichever loop it falls.
func TestMatchesStopAtTheStart(t *testing.T) {
	const count, literals, offsetSymbol = 20, 15, 4
	j, plain := newJudge(t), measurements(rand.New(rand.NewPCG(5, 6)), count*literals)
	for _, matchSymbol := range []byte{1, 20} {
		for distance, want := range map[int]error{literals: nil, literals + 1: errDistance} {
			frame := frameOf(plain, count, [3]byte{literals, offsetSymbol, matchSymbol}, func(int) int { return distance + 3 - 1<<offsetSymbol })
			for _, before := range [][]byte{nil, samples(t, 1, 7)[0].frames} {
				_, err := j.check(t, slices.Concat(before, frame))
				require.ErrorIs(t, err, want)
			}
		}
	}
}

// Without literals, the value 3 is the latest offset less one, which must not be 0.
func TestRefusesAnOffsetOfZero(t *testing.T) {
	j := newJudge(t)
	frame := frameOf(make([]byte, 100), 20, [3]byte{0, 1, 0}, func(int) int { return 1 })
	const firstBlock = 6
	frame = slices.Insert(frame, firstBlock, 30<<3|repeated<<1, 0, 0, 7)
	_, err := j.check(t, frame)
	require.ErrorIs(t, err, errDistance)
}

func TestSkipsWhatIsNoFrame(t *testing.T) {
	j, s := newJudge(t), samples(t, 1, 12)[0]
	skippable := []byte{0x5e, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 1, 2}
	got, err := j.check(t, slices.Concat(skippable, s.frames, skippable))
	require.NoError(t, err)
	require.Equal(t, s.plain, got)
	_, err = j.check(t, slices.Concat(s.frames, skippable[:9]))
	require.ErrorIs(t, err, errCut)
}

func TestStopsEarlyOnlyWithoutAChecksum(t *testing.T) {
	plain := measurements(rand.New(rand.NewPCG(7, 8)), 2*maxBlock)
	for _, checksum := range []bool{false, true} {
		e, err := zstd.NewWriter(nil, zstd.WithEncoderCRC(checksum), zstd.WithEncoderConcurrency(1))
		require.NoError(t, err)
		frame, dst := e.EncodeAll(plain, nil), make([]byte, len(plain))
		n, err := Decode(dst, frame, 10)
		require.NoError(t, err)
		require.Equal(t, len(plain), n)
		require.Equal(t, plain[:10], dst[:10])
		require.Equal(t, checksum, bytes.Equal(plain, dst))
		_, err = Decode(dst, frame[:len(frame)-1], 10)
		require.ErrorIs(t, err, errCut)
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range slices.Concat(samples(f, 3, 7), samples(f, 6, 12), samples(f, 1, 15)) {
		f.Add(s.frames)
	}
	j := newJudge(f)
	f.Fuzz(func(t *testing.T, frames []byte) {
		_, _ = j.check(t, frames[:min(len(frames), room)]) // It fails the test by itself.
	})
}
