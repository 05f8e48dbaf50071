package cdf

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func parse(b []byte) (*Header, error) { return Parse(bytes.NewReader(b), int64(len(b))) }

func sample(t testing.TB, version Version) *Header {
	h := &Header{
		Version: version,
		Records: 3,
		Dims:    []Dim{{"time", 0}, {"x", 3}},
		Attrs:   []Attr{Text("title", "a run")},
		Vars: []Var{
			{Name: "a", Dims: []int{0, 1}, Type: Short, Attrs: []Attr{{"scale", Short, []byte{0, 2}}}},
			{Name: "x", Dims: []int{1}, Type: Byte},
			{Name: "b", Dims: []int{0}, Type: Byte},
		},
	}
	require.NoError(t, h.Layout())
	return h
}

func TestSharedFilesParseAndEncodeAgain(t *testing.T) {
	paths, err := filepath.Glob(shared.Path(t, "files/netcdf/*.nc"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		b, err := os.ReadFile(path)
		require.NoError(t, err)
		h, err := parse(b)
		require.NoError(t, err, path)
		for i := range h.Vars {
			assert.LessOrEqual(t, h.End(&h.Vars[i]), int64(len(b)), path)
		}
		again, err := parse(h.Encode())
		require.NoError(t, err, path)
		assert.Equal(t, h.Vars, again.Vars, path)
		if filepath.Base(path) == "made_records_cdf5.nc" {
			assert.Equal(t, b[:h.Size], h.Encode(), "as the C library writes it")
		}
	}
}

func TestEveryCutOfAHeaderIsTruncated(t *testing.T) {
	for _, version := range []Version{CDF1, CDF2, CDF5} {
		b := sample(t, version).Encode()
		for n := range b {
			_, err := parse(b[:n])
			require.ErrorIs(t, err, io.ErrUnexpectedEOF)
			require.ErrorContains(t, err, "truncated")
		}
	}
}

func TestStreamingCountsWholeRecords(t *testing.T) {
	for _, version := range []Version{CDF1, CDF5} {
		h := sample(t, version)
		b := append(h.Encode(), make([]byte, h.FileSize()-h.Size)...)
		copy(b[4:], bytes.Repeat([]byte{0xff}, int(version.countSize())))
		for cut, want := range map[int]int64{0: 3, 3: 3, 4: 2, 27: 1, 28: 0, 40: 0} {
			got, err := parse(b[:len(b)-cut])
			require.NoError(t, err)
			assert.Equal(t, want, got.Records, "without the last %d bytes", cut)
		}
	}
}

func TestPaddingAndStoredSizesAreIgnored(t *testing.T) {
	want := sample(t, CDF1)
	b := want.Encode()
	copy(b[bytes.Index(b, []byte("title"))+5:], "000")
	binary.BigEndian.PutUint32(b[len(b)-8:], 0xdeadbeef)
	got, err := parse(b)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestBadHeaders(t *testing.T) {
	for want, damage := range map[string]func(*Header){
		"overflows":          func(h *Header) { h.Dims[1].Len = 1 << 62 },
		`"a" is too large`:   func(h *Header) { h.Records = 1 << 61 },
		"inside the header":  func(h *Header) { h.Vars[1].Begin = 8 },
		"overlaps":           func(h *Header) { h.Vars[2].Begin = h.Vars[0].Begin + 4 },
		"both have length":   func(h *Header) { h.Dims[1].Len = 0 },
		"other than the fir": func(h *Header) { h.Vars[0].Dims = []int{1, 0} },
		"its version is 3":   func(h *Header) { h.Version = 3 },
		"1025 dimensions":    func(h *Header) { h.Vars[1].Dims = make([]int, MaxRank+1) },
		"100001 dimensions":  func(h *Header) { h.Dims = append(h.Dims, make([]Dim, MaxDims-1)...) },
	} {
		h := sample(t, CDF5)
		damage(h)
		_, err := parse(h.Encode())
		assert.ErrorContains(t, err, want)
	}
}

func TestAClaimIsRefusedBeforeItIsAllocated(t *testing.T) {
	b := sample(t, CDF5).Encode()
	binary.BigEndian.PutUint64(b[bytes.Index(b, []byte("a run"))-8:], 1<<40)
	_, err := parse(b)
	assert.ErrorIs(t, err, ErrTruncated)
	_, err = Parse(bytes.NewReader(b), 1<<50)
	assert.ErrorIs(t, err, ErrLimit)
}

func FuzzParse(f *testing.F) {
	for _, version := range []Version{CDF1, CDF2, CDF5} {
		f.Add(sample(f, version).Encode())
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		h, err := parse(b)
		if err != nil {
			return
		}
		for i := range h.Vars {
			v := &h.Vars[i]
			require.GreaterOrEqual(t, h.End(v), int64(0))
			require.LessOrEqual(t, h.End(v), h.FileSize())
		}
		if h.Version = 0; h.Layout() == nil {
			again, err := parse(h.Encode())
			require.NoError(t, err)
			require.Equal(t, h, again)
		}
	})
}
