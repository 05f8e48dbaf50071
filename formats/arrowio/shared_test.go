package arrowio

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// Every variable of the real files must come back from each format with the
// text that it has in CSV, which no Arrow code has touched.
func TestSharedFilesRoundTrip(t *testing.T) {
	names, err := filepath.Glob(filepath.Join(shared.Path(t, "files"), "*", "*"))
	require.NoError(t, err)
	checked := 0
	for _, name := range names {
		ds, err := dtio.Open(name)
		if err != nil {
			continue // it is damaged, or needs options
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			for _, a := range (*model.Dataset)(ds).Arrays() {
				table, err := ds.Select(t.Context(), formats.WithVars(a.Name()))
				if err == nil && table.Rows() > 20_000 {
					table, err = ds.Select(t.Context(), formats.WithVars(a.Name()), formats.WithSlice("...,::7,::5"))
				}
				if err != nil || a.Check() != nil {
					continue
				}
				var want strings.Builder
				err = Write(t.Context(), &want, CSV, table)
				if errors.Is(err, formats.ErrTruncated) || errors.Is(err, formats.ErrMalformed) {
					continue // a damaged chunk shows only when it is read
				}
				require.NoError(t, err)
				for _, format := range []Format{Parquet, IPCStream} {
					require.True(t, want.String() == asCSV(t, format, written(t, format, table)), "%s as %s", a.Name(), format)
				}
				checked++
			}
		})
		require.NoError(t, ds.Close())
	}
	require.Greater(t, checked, 100)
}
