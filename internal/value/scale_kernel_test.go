package value

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

func TestEveryWayToScaleGivesTheSameBits(t *testing.T) {
	all := make([]uint16, patterns)
	for i := range all {
		all[i] = uint16(i * 40503)
	}
	for _, from := range []*datatype.Type{datatype.Int16, datatype.Uint16} {
		for _, to := range []*datatype.Type{datatype.Float32, datatype.Float64} {
			d := NewDecoder(Stored{Type: from}, Coding{Scaled: true, Scale: 0.0123, Offset: -273.15})
			for _, n := range []int{0, 7, 8, 21, patterns - 3} {
				src := rawbytes.Of(all[:n])
				want, got := storage.Sized(nil, int64(n)*to.Size()), storage.Sized(nil, int64(n)*to.Size())
				d.multiply(want, to, src, from)
				d.scale(&Values{Len: n}, got, to, src, from)
				require.Equal(t, want, got, "%d of %v to %v", n, from, to)
			}
		}
	}
}
