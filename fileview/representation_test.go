package fileview

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// digits stores an int32 as five decimal digits, and an int16 as three.
type digits struct{}

var errNoDigits = errors.New("no digits for that")

func (digits) Size(basic *datatype.Type) (int64, error) {
	if basic != datatype.Int32 && basic != datatype.Int16 {
		return 0, errNoDigits
	}
	return basic.Size() + 1, nil
}

func (digits) Encode(basic *datatype.Type, dst, src []byte) error {
	size := int(basic.Size())
	for ; len(src) > 0; dst, src = dst[size+1:], src[size:] {
		var word [4]byte
		copy(word[:], src[:size])
		text := fmt.Sprintf("%0*d", size+1, binary.LittleEndian.Uint32(word[:]))
		if len(text) > size+1 {
			return errNoDigits
		}
		copy(dst, text)
	}
	return nil
}

func (digits) Decode(basic *datatype.Type, dst, src []byte) error {
	size := int(basic.Size())
	for ; len(src) > 0; dst, src = dst[size:], src[size+1:] {
		n, err := strconv.Atoi(string(src[:size+1]))
		if err != nil {
			return err
		}
		copy(dst[:size], binary.LittleEndian.AppendUint32(nil, uint32(n)))
	}
	return nil
}

func digitView(t *testing.T, f Storage, disp int64, etype, filetype string, opts ...Option) *View {
	return viewOf(t, f, disp, etype, filetype, datatype.LittleEndian, append(opts, WithRepresentation(digits{}))...)
}

func TestARepresentationDecidesTheFilesLayout(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		f := fileOf(t, []byte(strings.Repeat(".", 29)))
		v := digitView(t, f, 1, "int32", "vector(2,1,2,int32)", WithStrategy(s))
		n, err := v.WriteAt(t.Context(), values(t, []int32{1, 22, 333}), 0)
		require.Equal(t, []any{int64(12), nil}, []any{n, err})
		assert.Equal(t, ".00001.....0002200333........", string(contents(t, f)))

		got := []int32{-1, -1, -1}
		n, err = v.ReadAt(t.Context(), values(t, got), 1) // the file ends inside the third
		assert.Equal(t, []any{int64(8), io.EOF, []int32{22, 333, -1}}, []any{n, err, got})
	})
}

func TestARepresentationConvertsEachField(t *testing.T) {
	type record struct {
		A int16
		B [2]int32
	}
	f, src := fileOf(t, nil), []record{{1, [2]int32{2, 3}}, {4, [2]int32{5, 6}}}
	text := values(t, src).Type.String()
	v, got := digitView(t, f, 0, text, text), make([]record, 2)
	require.NoError(t, errorOf(v.WriteAt(t.Context(), values(t, src), 0)))
	assert.Equal(t, "0010000200003"+"0040000500006", string(contents(t, f)))
	require.NoError(t, errorOf(v.ReadAt(t.Context(), values(t, got), 0)))
	assert.Equal(t, src, got)

	pair := zeroed(parse(t, "short_int"), 1)
	require.NoError(t, errorOf(digitView(t, f, 13, "short_int", "short_int").ReadAt(t.Context(), pair, 0)))
	packed := make([]byte, 6)
	require.NoError(t, errorOf(segment.Pack(packed, pair, 0, datatype.External32)))
	assert.Equal(t, []byte{0, 4, 0, 0, 0, 5}, packed)
}

func TestARepresentationInTwoPhases(t *testing.T) {
	const each = convertedAtOnce + 10
	f := fileOf(t, nil)
	assert.Equal(t, make([]error, 2), onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
		v := digitView(t, f, 0, "int32", fmt.Sprintf("subarray([2],[1],[%d],c,int32)", c.Rank()), WithStrategy(TwoPhase), WithStripeSize(7777))
		src, got := make([]int32, each), make([]int32, each)
		for i := range src {
			src[i] = int32(2*i + c.Rank())
		}
		err := errors.Join(errorOf(v.WriteAll(ctx, c, values(t, src), 0)), errorOf(v.ReadAll(ctx, c, values(t, got), 0)))
		assert.Equal(t, src, got)
		return err
	}))
	var want []byte
	for i := range 2 * each {
		want = fmt.Appendf(want, "%05d", i)
	}
	assert.Equal(t, string(want), string(contents(t, f)))
}

func TestTheErrorsOfARepresentationReachTheCaller(t *testing.T) {
	f := fileOf(t, []byte("12x45"))
	v := digitView(t, f, 0, "int32", "int32")
	assert.ErrorIs(t, errorOf(v.WriteAt(t.Context(), values(t, []int32{1, 100_000}), 0)), errNoDigits)
	assert.ErrorIs(t, errorOf(v.ReadAt(t.Context(), values(t, []int32{0}), 0)), strconv.ErrSyntax)
	assert.ErrorIs(t, errorOf(New(f, 0, datatype.Float32, datatype.Float32, datatype.Native, WithRepresentation(digits{}))), errNoDigits)
	assert.Equal(t, "12x45", string(contents(t, f)))
}
