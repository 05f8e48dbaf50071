package arrowio

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

func parseCSV(t *testing.T, text []byte) [][]string {
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	return rows
}

func TestFormulasStayText(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "\n=1", "  =1", "＝1", `=A("b,c")`,
		"\u00a0=1", "\ufeff=1", " \u200b\u3000@a", "\x01=1", "\u2060\u00ad-1"} {
		table := tableOf(t, text, 1, texts(text, text), variable("n", datatype.Int8, []int8{-5}))
		guarded := "'" + text
		require.Equal(t, [][]string{{guarded, "n", "file"}, {guarded, "-5", guarded}}, parseCSV(t, written(t, CSV, table, WithSourceColumn("file"))))
		require.Equal(t, [][]string{{text, "n"}, {text, "-5"}}, parseCSV(t, written(t, CSV, table, WithVerbatimText())))
	}
}

func TestOtherTextIsUnchanged(t *testing.T) {
	for _, text := range []string{"a=b", "1-2", "'quoted", `"`, "a,b", "a;=1", "two\nlines", " ", "\u00a0", "\ufeffa=1", "東京"} {
		require.Equal(t, [][]string{{"s"}, {text}}, parseCSV(t, written(t, CSV, tableOf(t, "a", 1, texts("s", text)))))
	}
}

func TestALoneNullKeepsItsRow(t *testing.T) {
	v := coded(variable("v", datatype.Int8, []int8{1, 9, 2}), value.Coding{Missing: []any{int64(9)}})
	require.Equal(t, [][]string{{"v"}, {"1"}, {""}, {"2"}}, parseCSV(t, written(t, CSV, tableOf(t, "a", 3, v))))
}
