package cdf

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLayoutPutsRecordsLast(t *testing.T) {
	h := sample(t, CDF2)
	assert.Equal(t, []int64{h.Size + 4, h.Size, h.Size + 12}, []int64{h.Vars[0].Begin, h.Vars[1].Begin, h.Vars[2].Begin})
	assert.Equal(t, int64(12), h.RecordSize)
	assert.Equal(t, []int64{3, 3}, h.Shape(&h.Vars[0]))
	assert.Equal(t, h.Size+4+36, h.FileSize())
}

func TestALoneRecordVariableIsNotPadded(t *testing.T) {
	h := sample(t, CDF1)
	h.Vars = h.Vars[:1]
	require.NoError(t, h.Layout())
	assert.Equal(t, int64(6), h.RecordSize)
	assert.Equal(t, h.Size+18, h.FileSize())
}

func TestLayoutPicksTheOldestVersion(t *testing.T) {
	dims := []Dim{{"gi", 1 << 30}, {"one", 1}}
	big := func(name string, t Type) Var { return Var{Name: name, Dims: []int{0}, Type: t} }
	small := Var{Name: "small", Dims: []int{1}, Type: Int}
	for why, c := range map[string]struct {
		h    Header
		want Version
	}{
		"nothing":               {Header{}, CDF1},
		"8 GiB last":            {Header{Dims: dims, Vars: []Var{small, big("a", Double)}}, CDF1},
		"a begin past 2 GiB":    {Header{Dims: dims, Vars: []Var{big("a", Short), small}}, CDF2},
		"4 GiB before another":  {Header{Dims: dims, Vars: []Var{big("a", Int), small}}, CDF5},
		"a long dimension":      {Header{Dims: []Dim{{"n", 1 << 31}}}, CDF5},
		"an unsigned variable":  {Header{Vars: []Var{{Name: "u", Type: UByte}}}, CDF5},
		"an unsigned attribute": {Header{Attrs: []Attr{{"u", UByte, []byte{1}}}}, CDF5},
	} {
		require.NoError(t, c.h.Layout(), why)
		assert.Equal(t, c.want, c.h.Version, why)
		again, err := parse(c.h.Encode())
		require.NoError(t, err, why)
		assert.Equal(t, &c.h, again, why)
	}
}

func TestLayoutRefuses(t *testing.T) {
	for want, h := range map[string]Header{
		"CDF-1 cannot hold":        {Version: CDF1, Vars: []Var{{Name: "u", Type: Int64}}},
		`two variables are named`:  {Vars: []Var{{Name: "a", Type: Int}, {Name: "a", Type: Int}}},
		"not a valid NetCDF name":  {Dims: []Dim{{"a/b", 1}}},
		"uses dimension 0":         {Vars: []Var{{Name: "a", Type: Int, Dims: []int{0}}}},
		`"a" has 3 bytes of short`: {Attrs: []Attr{{"a", Short, []byte{1, 2, 3}}}},
		"of at most 32 MiB":        {Attrs: []Attr{{"a", Char, make([]byte, MaxHeader)}}},
	} {
		assert.ErrorContains(t, h.Layout(), want)
	}
}
