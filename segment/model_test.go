package segment_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/testkit/typetest"
	"github.com/dtio/dtio/segment"
)

const (
	native   = datatype.Native
	external = datatype.External32
	little   = datatype.LittleEndian
	hole     = 0xA5
)

func parse(t testing.TB, text string) *datatype.Type {
	t.Helper()
	typ, err := datatype.Parse(text)
	require.NoError(t, err)
	return typ
}

func randomRounds() int {
	if testing.Short() {
		return 250
	}
	return 2500
}

// forRandomTypes runs a property on seeded random types.
func forRandomTypes(t *testing.T, check func(r *rand.Rand, typ *datatype.Type)) {
	for seed := range randomRounds() {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		typ := typetest.Random(r, 1+seed%3)
		func() {
			finished := false
			defer func() {
				if !finished {
					t.Logf("seed %d: %v", seed, typ)
				}
			}()
			check(r, typ)
			finished = true
		}()
	}
}

func anyRep(r *rand.Rand) datatype.Rep { return typetest.Reps[r.IntN(3)] }

// A model is a buffer that just holds its layout, with the type map beside it.
type model struct {
	segment.Buffer
	elements []typetest.Element
	offsets  []int64
}

func newModel(typ *datatype.Type, count int64, rep datatype.Rep) model {
	m := model{Buffer: segment.Buffer{Type: typ, Count: count, Rep: rep}, elements: typetest.Map(typ, count, rep)}
	m.offsets = typetest.Offsets(m.elements, rep)
	if len(m.offsets) > 0 {
		m.Origin = -slices.Min(m.offsets)
		m.Data = slices.Repeat([]byte{hole}, int(m.Origin+slices.Max(m.offsets)+1))
	}
	return m
}

func (m model) slot(e typetest.Element) []byte {
	return m.Data[m.Origin+e.Disp:][:e.Kind.Size(basic.Rep(m.Rep))]
}

// randomStream returns values for the elements, in rep, that fit in external32.
func (m model) randomStream(r *rand.Rand, rep datatype.Rep) (stream []byte) {
	for _, e := range m.elements {
		value := make([]byte, e.Kind.Size(basic.External32))
		for i := range value {
			value[i] = byte(r.Uint32())
		}
		value, _ = convert(e.Kind, value, external, rep)
		stream = append(stream, value...)
	}
	return stream
}

func (m model) pack(rep datatype.Rep) (stream []byte, ok bool) {
	for _, e := range m.elements {
		value, ok := convert(e.Kind, m.slot(e), m.Rep, rep)
		if !ok {
			return stream, false
		}
		stream = append(stream, value...)
	}
	return stream, true
}

func (m model) unpack(stream []byte, rep datatype.Rep) {
	for _, e := range m.elements {
		n := e.Kind.Size(basic.Rep(rep))
		value, _ := convert(e.Kind, stream[:n], rep, m.Rep)
		copy(m.slot(e), value)
		stream = stream[n:]
	}
}

var codecs = map[basic.Kind]external32.Codec{
	basic.Bool: external32.Bool, basic.WChar: external32.WChar, basic.Long: external32.Long,
	basic.UnsignedLong: external32.UnsignedLong, basic.LongDouble: external32.LongDouble, basic.LongDoubleComplex: external32.LongDouble,
}

// convert changes one value's representation by way of external32.
func convert(kind basic.Kind, value []byte, from, to datatype.Rep) ([]byte, bool) {
	value = slices.Clone(value)
	if from == to {
		return value, true
	}
	codec, coded := codecs[kind]
	if kind == basic.Bool {
		return []byte{min(value[0], 1)}, true
	}
	if coded && from == native {
		encoded := make([]byte, kind.Size(basic.External32))
		if codec.Encode(encoded, value) != nil {
			return nil, false
		}
		value = encoded
	} else if !basic.Rep(from).BigEndian() {
		reverse(kind, value)
	}
	if coded && to == native {
		decoded := make([]byte, kind.Size(basic.Native))
		return decoded, codec.Decode(decoded, value) == nil
	}
	if !basic.Rep(to).BigEndian() {
		reverse(kind, value)
	}
	return value, true
}

// reverse changes the byte order of one value, a complex one part by part.
func reverse(kind basic.Kind, value []byte) {
	n := len(value)
	if kind == basic.Complex64 || kind == basic.Complex128 || kind == basic.LongDoubleComplex {
		n /= 2
	}
	for part := range slices.Chunk(value, n) {
		slices.Reverse(part)
	}
}

// cuts returns ascending positions from 0 to n.
func cuts(r *rand.Rand, n int) []int {
	at := []int{0, n}
	for range r.IntN(3) * r.IntN(8) {
		cut := r.IntN(n + 1)
		at = append(at, cut, min(n, cut+r.IntN(3)))
	}
	slices.Sort(at)
	return at
}
