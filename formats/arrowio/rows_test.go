package arrowio

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
)

func TestAnyRangeOfRowsIsThatOfTheWholeTable(t *testing.T) {
	const rows = 3 * 20 * 70
	table := choose(t, grid(3, 20, 70), model.Selection{})
	lines := strings.SplitAfter(string(written(t, CSV, table)), "\n")
	for _, format := range allFormats {
		for _, r := range [][2]int64{{0, 0}, {rows, 0}, {0, 1}, {69, 2}, {1333, 1500}, {rows - 75, 75}} {
			var out bytes.Buffer
			w, err := NewWriter(&out, format)
			require.NoError(t, err)
			require.NoError(t, w.AppendRows(t.Context(), table, r[0], r[1]))
			require.NoError(t, w.Close())
			want := lines[0] + strings.Join(lines[1+r[0]:][:r[1]], "")
			require.True(t, want == asCSV(t, format, out.Bytes()), "%s, %v", format, r)
		}
	}
	for _, r := range [][2]int64{{-1, 1}, {0, -1}, {1, rows}} {
		w, err := NewWriter(io.Discard, CSV)
		require.NoError(t, err)
		require.ErrorIs(t, w.AppendRows(t.Context(), table, r[0], r[1]), formats.ErrSelection)
	}
}
