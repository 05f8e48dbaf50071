package fileview

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/mmapio"
)

func TestPlannerChoices(t *testing.T) {
	needLocalFiles(t)
	const (
		fine      = "vector(65536,8,16,byte)"
		scattered = "vector(64,8,65536,byte)"
		clustered = "hvector(4,1,1048576,vector(64,8,512,byte))"
	)
	data := make([]byte, 4<<20)
	f, reader := fileOf(t, data), bytes.NewReader(data)
	portable, err := mmapio.Open(f.Name(), mmapio.WithPortableReads())
	require.NoError(t, err)
	defer portable.Close()
	for name, c := range map[string]struct {
		storage  Storage
		filetype string
		write    bool
		opts     []Option
		want     Report
	}{
		"a short block":      {f, "contiguous(100,byte)", false, nil, Report{Vectored, 1, 100}},
		"a short comb":       {f, "vector(10,1,10,byte)", false, nil, Report{Sieved, 1, 91}},
		"fine":               {f, fine, false, nil, Report{Mapped, 1, 1<<20 - 8}},
		"scattered":          {f, scattered, false, nil, Report{Mapped, 1, 63<<16 + 8}},
		"scattered, once":    {f, scattered, false, []Option{WithStreaming()}, Report{Vectored, 64, 512}},
		"fine, no mapping":   {reader, fine, false, nil, Report{Sieved, 2, 1<<20 - 16}},
		"mapping refused":    {portable, fine, false, nil, Report{Sieved, 2, 1<<20 - 16}},
		"scattered, no map":  {reader, scattered, false, nil, Report{Vectored, 64, 512}},
		"clustered, no map":  {reader, clustered, false, nil, Report{Sieved, 4, 4 * (63*512 + 8)}},
		"write fine":         {f, fine, true, nil, Report{Mapped, 1, 1<<20 - 8}},
		"write fine, alone":  {hooked{f, func(int64) error { return nil }}, fine, true, []Option{WithSoleWriter()}, Report{Sieved, 4, 2<<20 - 32}},
		"write scattered":    {f, scattered, true, nil, Report{Vectored, 64, 512}},
		"write long blocks":  {f, "vector(20,524288,524296,byte)", true, nil, Report{Vectored, 20, 20 << 19}},
		"write, no mapping":  {hooked{f, func(int64) error { return nil }}, "vector(100,1,2,byte)", true, nil, Report{Vectored, 100, 100}},
		"forced against all": {f, "vector(100,1,2,byte)", false, []Option{WithStrategy(Vectored)}, Report{Vectored, 100, 100}},
	} {
		var got Report
		v := byteView(t, c.storage, 0, c.filetype, append(c.opts, WithReport(func(r Report) { got = r }))...)
		call := v.ReadAt
		if c.write {
			call = v.WriteAt
		}
		_, err := call(t.Context(), raw(make([]byte, v.tileSize)), 0)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
	}
	for _, storage := range []Storage{reader, portable} {
		_, err := byteView(t, storage, 0, fine, WithStrategy(Mapped)).ReadAt(t.Context(), raw(data[:8]), 0)
		assert.ErrorIs(t, err, errors.ErrUnsupported)
	}
}
