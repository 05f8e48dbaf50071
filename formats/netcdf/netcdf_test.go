package netcdf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// attrs pairs names with values.
func attrs(pairs ...any) (as value.Attrs) {
	for i := 0; i < len(pairs); i += 2 {
		as = append(as, value.Attr{Name: pairs[i].(string), Value: pairs[i+1]})
	}
	return as
}

// file returns a NetCDF file with the given values for each variable.
func file(t testing.TB, h cdf.Header, values ...any) []byte {
	require.NoError(t, h.Layout())
	data := append(h.Encode(), make([]byte, h.FileSize()-h.Size)...)
	for i, v := range h.Vars {
		encoded, err := binary.Append(nil, binary.BigEndian, values[i])
		require.NoError(t, err)
		for at, slab := v.Begin, h.SlabSize(&v); len(encoded) > 0; at += h.RecordSize {
			encoded = encoded[copy(data[at:at+slab], encoded):]
		}
	}
	return data
}

func open(t testing.TB, data []byte) *model.Dataset {
	ds, err := Open(context.Background(), "test.nc", bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	return (*model.Dataset)(ds)
}

func array(t testing.TB, ds *model.Dataset, name string) *model.Array {
	a, err := ds.Array(name)
	require.NoError(t, err)
	return a
}

// show returns an array's type, dimensions and decoded values, with _ for a null.
func show(t testing.TB, a *model.Array) string {
	var v value.Values
	require.NoError(t, a.Read(context.Background(), &v, 0, a.Len()))
	text, typ := fmt.Sprint(a.Type(), a.Shape()), a.Type()
	var numbers []float64
	if typ.Kind != value.Text {
		numbers = v.Float64s(typ, nil)
	}
	for i := range v.Len {
		switch {
		case v.IsNull(i):
			text += " _"
		case typ.Kind == value.Text:
			text += fmt.Sprintf(" %q", v.Bytes(i))
		case typ.Kind == value.Time:
			text += typ.TimeOf(rawbytes.As[int64](v.Data)[i]).Format(" 2006-01-02T15:04:05.999999999")
		default:
			text += fmt.Sprint(" ", numbers[i])
		}
	}
	return text
}

// station is a small file with every kind of variable.
func station(t testing.TB) []byte {
	variable := func(name string, typ cdf.Type, dims []int, pairs ...any) cdf.Var {
		return cdf.Var{Name: name, Type: typ, Dims: dims, Attrs: encodeAttrs(attrs(pairs...), false)}
	}
	return file(t, cdf.Header{
		Records: 2, Attrs: []cdf.Attr{cdf.Text("title", "Test\x00")},
		Dims: []cdf.Dim{{Name: "time"}, {Name: "x", Len: 3}, {Name: "len", Len: 2}, {Name: "nv", Len: 2}},
		Vars: []cdf.Var{
			variable("time", cdf.Int, []int{0}, "units", "days since 2000-01-01"),
			variable("x", cdf.Float, []int{1}, "bounds", "edges"),
			variable("edges", cdf.Byte, []int{1, 3}),
			variable("crs", cdf.Char, nil),
			variable("name", cdf.Char, []int{1, 2}),
			variable("flag", cdf.Char, []int{0}),
			variable("t", cdf.Short, []int{0, 1}, "scale_factor", []float32{0.5}, "_FillValue", []int16{-1},
				"coordinates", "name", "grid_mapping", "crs"),
		},
	}, []int32{0, 1}, []float32{10, 20, 30}, []int8{5, 15, 15, 25, 25, 35}, []byte("c"), []byte("a\x00bb\xe9c"), []byte("yn"),
		[]int16{0, 1, 2, 3, -1, 5})
}

func TestKindsOfVariable(t *testing.T) {
	ds := open(t, station(t))
	assert.Equal(t, attrs("title", "Test"), ds.Header().Attrs)
	assert.Equal(t, model.Dim{Name: "time", Len: 2, Unlimited: true}, ds.Header().Dims[0])
	for name, want := range map[string]string{
		"time": "timestamp[us] [2] 2000-01-01T00:00:00 2000-01-02T00:00:00",
		"crs":  `string [] "c"`,
		"name": `string [3] "a" "bb" "éc"`,
		"flag": `string [2] "y" "n"`,
		"t":    "float32 [2 3] 0 0.5 1 1.5 _ 2.5",
	} {
		assert.Equal(t, want, show(t, array(t, ds, name)))
	}
}

func TestCheckpointHasNoDefaultFillAndHidesItsChecksums(t *testing.T) {
	ds := open(t, file(t, cdf.Header{
		Attrs: encodeAttrs(attrs(checkpointAttr, []int32{1}, "step", []int32{7}), false),
		Dims:  []cdf.Dim{{Name: "n", Len: 2}},
		Vars:  []cdf.Var{{Name: "u", Type: cdf.UShort}, {Name: "dtio_sums", Type: cdf.UInt, Dims: []int{0}}},
	}, []uint16{math.MaxUint16}, []uint32{1, 2}))
	table, err := ds.Select(t.Context(), model.Selection{})
	require.NoError(t, err)
	assert.Empty(t, table.Notes())
	assert.Equal(t, "uint16 [] 65535", show(t, table.Values()[0].Array))

	written := rewrite(t, ds, model.Selection{})
	assert.Equal(t, attrs("step", []int32{7}), written.Header().Attrs)
	assert.Equal(t, "uint16 [] 65535", show(t, array(t, written, "u")))
}

func TestEveryTruncationIsAnErrorOrHarmless(t *testing.T) {
	whole := station(t)
	want := show(t, array(t, open(t, whole), "t"))
	for n := 4; n < len(whole); n++ {
		ds, err := Open(t.Context(), "cut.nc", bytes.NewReader(whole[:n]), int64(n))
		if err == nil {
			err = array(t, (*model.Dataset)(ds), "t").Check()
		}
		if n < len(whole)-2 {
			require.ErrorIs(t, err, formats.ErrTruncated, "cut at %d", n)
			require.ErrorContains(t, err, "cut.nc: ")
		} else { // only padding is lost
			require.NoError(t, err)
			assert.Equal(t, want, show(t, array(t, (*model.Dataset)(ds), "t")))
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(station(f))
	f.Add(oneVariable(f, cdf.Int64, []int64{1, 2}, "units", "ns since 1970-01-01", "valid_range", []float64{0, 1}, "_Unsigned", "true"))
	f.Fuzz(func(t *testing.T, data []byte) {
		ds, err := Open(t.Context(), "fuzz.nc", bytes.NewReader(data), int64(len(data)))
		if err != nil {
			requireKind(t, err)
			return
		}
		for _, name := range ds.Names() {
			table, err := ds.Select(t.Context(), formats.WithVars(name))
			if err == nil {
				err = errors.Join(formats.WriteBin(t.Context(), io.Discard, table, datatype.Native), Write(t.Context(), io.Discard, table))
			}
			if err != nil {
				requireKind(t, err)
			}
		}
	})
}

func requireKind(t *testing.T, err error) {
	for _, kind := range []error{formats.ErrTruncated, formats.ErrMalformed, formats.ErrUnsupported, formats.ErrValue} {
		if errors.Is(err, kind) {
			return
		}
	}
	t.Fatalf("an error of no kind: %v", err)
}
