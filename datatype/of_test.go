package datatype_test

import (
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
)

func TestOfHasGosOwnLayout(t *testing.T) {
	type inner struct {
		Z complex64
		_ [3]int16
	}
	type outer struct {
		ok bool
		X  float64
		_  int32
		inner
		Grid [2][3]int8
		N    int
		Last struct{} // Go pads after a last field of size zero
	}
	var v outer
	typ, err := datatype.Of[outer]()
	require.NoError(t, err)
	for _, typ := range []*datatype.Type{typ, parse(t, typ.String())} {
		offsets := map[string]uintptr{}
		for _, m := range typ.Members(datatype.Native) {
			offsets[m.Name] = uintptr(m.Offset)
		}
		assert.Equal(t, map[string]uintptr{
			"ok": unsafe.Offsetof(v.ok), "X": unsafe.Offsetof(v.X), "inner": unsafe.Offsetof(v.inner),
			"Grid": unsafe.Offsetof(v.Grid), "N": unsafe.Offsetof(v.N), "Last": unsafe.Offsetof(v.Last),
		}, offsets)
		size := int64(1 + 8 + 8 + 6 + unsafe.Sizeof(v.N))
		assert.Equal(t, datatype.Bounds{Size: size, Extent: int64(unsafe.Sizeof(v)), TrueExtent: int64(unsafe.Offsetof(v.Last))}, typ.Bounds(datatype.Native))
		assert.Equal(t, size, typ.Bounds(datatype.External32).Extent, "a file has no padding")
	}
}

func TestOfGivesPlainTypesWhereItCan(t *testing.T) {
	typ, err := datatype.Of[[2]struct {
		ID int16
		V  [3]float32
	}]()
	require.NoError(t, err)
	assert.Equal(t, "contiguous(2,record{ID: int16, V: contiguous(3,float32)})", typ.String())
	typ, err = datatype.Of[time.Duration]()
	require.NoError(t, err)
	assert.Same(t, datatype.Int64, typ)
}

func refusal[T any]() error {
	_, err := datatype.Of[T]()
	return err
}

func TestOfRefusesReferences(t *testing.T) {
	type row struct{ Cells [2]struct{ Name string } }
	for want, err := range map[string]error{
		"row.Cells[i].Name is of kind string": refusal[row](),
		"*int is of kind pointer":             refusal[*int](),
		"of kind slice":                       refusal[[]int8](),
		"of kind map":                         refusal[map[int]int](),
		"of kind interface":                   refusal[any](),
		"Time.loc is of kind pointer":         refusal[time.Time](),
		"._ is of kind pointer":               refusal[struct{ _ *int }](),
	} {
		assert.ErrorContains(t, err, want)
		assert.ErrorIs(t, err, datatype.ErrInvalid)
	}
}
