package fits

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func verify(t *testing.T, file []byte) (Report, error) {
	return Verify(t.Context(), "a.fits", bytes.NewReader(file), int64(len(file)))
}

func TestVerifyFindsAChangeInAnyByte(t *testing.T) {
	file, err := formattest.Convert(oneRow(t, "BINTABLE", 8, "PCOUNT=3;TFIELDS=1;TFORM1='PB'", []int32{3, 0}, "abc"), Write)
	require.NoError(t, err)
	report, err := verify(t, file)
	require.NoError(t, err)
	require.Equal(t, Report{HDUs: 2, Checked: 2}, report)
	for at := 0; at < len(file); at += 7 {
		changed := slices.Clone(file)
		changed[at] ^= 4
		_, err := verify(t, changed)
		// Without its keyword, a CHECKSUM is only some other card.
		if card := file[at/cardSize*cardSize:]; bytes.HasPrefix(card, []byte("CHECKSUM")) && at%cardSize < 10 {
			continue
		}
		require.Error(t, err, at)
		if at >= 2*blockSize {
			require.ErrorIs(t, err, formats.ErrMalformed)
			require.ErrorContains(t, err, "HDU 1: its data")
		}
	}
	_, err = verify(t, file[:2*blockSize+5])
	assert.ErrorIs(t, err, formats.ErrTruncated)
}

func TestVerifyOtherWritersFiles(t *testing.T) {
	for name, want := range map[string]int{"m13_hcomp.fits": 2, "bok_image.fits": 2, "made_wcs.fits": 0} {
		report, err := verify(t, sharedFile(t, "fits-tiled/"+name))
		require.NoError(t, err)
		assert.Equal(t, want, report.Checked, name)
	}
	// These HDUs kept the sums of their images when they were compressed, and fitsverify says so too.
	_, err := verify(t, sharedFile(t, "fits-tiled/bok_static_mask.fits.fz"))
	assert.ErrorContains(t, err, "HDU 4: its data")
	_, err = Verify(t.Context(), "a.fits", nil, 0)
	assert.ErrorIs(t, err, fs.ErrInvalid)
}

func TestEveryKindOfWriterGetsTheSameBytes(t *testing.T) {
	ds := formattest.Dataset(formattest.Numbers("v", datatype.Uint8, shared.Pattern(maxHeldBytes+1)))
	table, err := ds.Select(t.Context())
	require.NoError(t, err)
	var spooled bytes.Buffer
	require.NoError(t, Write(t.Context(), &spooled, table))
	report, err := verify(t, spooled.Bytes())
	require.NoError(t, err)
	require.Equal(t, 1, report.Checked)

	toFile := func(flag int) ([]byte, error) {
		path := filepath.Join(t.TempDir(), "out.fits")
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flag, 0o600)
		require.NoError(t, err)
		defer file.Close()
		_, err = file.WriteString("before")
		require.NoError(t, err)
		if err := Write(t.Context(), file, table); err != nil {
			return nil, err
		}
		return os.ReadFile(path)
	}
	want := append([]byte("before"), spooled.Bytes()...)
	appended, err := toFile(os.O_APPEND)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, appended))

	(*model.Dataset)(ds).LimitSpool(1 << 20)
	rewritten, err := toFile(0)
	require.NoError(t, err, "a file needs no spool")
	assert.True(t, bytes.Equal(want, rewritten))
	spooled.Reset()
	assert.ErrorContains(t, Write(t.Context(), &spooled, table), "limit of 1")
	assert.Zero(t, spooled.Len())
}
