package dtio_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// A sharedCase is a line of the shared files' lists, as their README explains it.
type sharedCase struct {
	File    string
	Args    []string
	Shape   []int64
	SHA256  string
	Units   string
	Decoded *struct {
		Count, Nulls, NaNs int
		Min, Max, Mean     any
		Tol                float64
	}
	Times       []string
	StaysNumber bool `json:"stays_number"`
	Coords      map[string][2]any
	Error       []string
	OrError     []string `json:"or_error"`
}

func TestSharedFiles(t *testing.T) {
	for _, list := range []string{"files/expected.jsonl", "files/awkward/cases.jsonl", "files/zarr/expected.jsonl"} {
		for _, c := range shared.Cases[sharedCase](t, list) {
			t.Run(c.File+" "+strings.Join(c.Args, " "), func(t *testing.T) {
				name := shared.Path(t, path.Join(path.Dir(list), c.File))
				err := c.check(t, name)
				if err == nil {
					assert.Empty(t, c.Error, "an error was due")
					return
				}
				message := strings.ToLower(strings.ReplaceAll(err.Error(), name, ""))
				for _, word := range append(c.Error, c.OrError...) {
					if strings.Contains(message, strings.TrimPrefix(word, "--")) { // only the command names flags
						assert.ErrorContains(t, err, name)
						return
					}
				}
				t.Errorf("unexpected error: %v", err)
			})
		}
	}
}

// options turns the case's flags into the options that they stand for.
func (c *sharedCase) options(t *testing.T) (open []dtio.Option, choose []formats.Option) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	on := func(name string, take func(string)) {
		flags.Func(name, "", func(s string) error { take(s); return nil })
	}
	number := func(s string) int64 {
		n, err := strconv.ParseInt(s, 10, 64)
		require.NoError(t, err)
		return n
	}
	on("var", func(s string) { choose = append(choose, formats.WithVars(s)) })
	on("columns", func(s string) { choose = append(choose, formats.WithColumns(s)) })
	on("slice", func(s string) { choose = append(choose, formats.WithSlice(s)) })
	on("dtype", func(s string) { open = append(open, dtio.WithDType(s)) })
	on("offset", func(s string) { open = append(open, dtio.WithOffset(number(s))) })
	on("order", func(s string) {
		open = append(open, dtio.WithOrder(map[string]datatype.Order{"C": datatype.OrderC, "F": datatype.OrderFortran}[s]))
	})
	on("shape", func(s string) {
		var shape []int64
		for length := range strings.SplitSeq(s, ",") {
			shape = append(shape, number(length))
		}
		open = append(open, dtio.WithShape(shape...))
	})
	on("type", func(s string) {
		item, err := datatype.Parse(s)
		require.NoError(t, err)
		open = append(open, dtio.WithType(item))
	})
	on("datarep", func(s string) {
		rep, err := datatype.ParseRep(s)
		require.NoError(t, err)
		open = append(open, dtio.WithRep(rep))
	})
	require.NoError(t, flags.Parse(c.Args))
	return open, choose
}

// check returns the error that a user would meet, and asserts all else.
func (c *sharedCase) check(t *testing.T, name string) error {
	ctx := t.Context()
	open, choose := c.options(t)
	ds, err := dtio.Open(name, open...)
	if err != nil {
		return err
	}
	defer ds.Close()
	stored, err := ds.Select(ctx, append(choose, formats.WithRaw())...)
	if err != nil {
		return err
	}
	if c.SHA256 != "" || c.Error != nil {
		var out bytes.Buffer
		if err := formats.WriteBin(ctx, &out, stored, datatype.LittleEndian); err != nil {
			return err
		}
		assert.Equal(t, c.SHA256, shared.Hash(out.Bytes()))
	}
	table, err := ds.Select(ctx, choose...)
	require.NoError(t, err)
	columns := table.Columns()
	a, err := table.Column(columns[len(columns)-1])
	require.NoError(t, err)
	assert.Equal(t, c.Shape, a.Shape())
	if c.Units != "" {
		assert.Equal(t, c.Units, a.Units())
	}
	if c.StaysNumber {
		assert.Len(t, table.Notes(), 1)
		assert.NotContains(t, a.Type(), "timestamp")
	}
	c.checkTimes(t, a)
	c.checkDecoded(t, a)
	c.checkCoordinates(t, table)
	return nil
}

func (c *sharedCase) checkTimes(t *testing.T, a *dtio.Array) {
	if c.Times == nil {
		return
	}
	var times []time.Time
	for _, x := range read[time.Time](t, a) {
		if x != (time.Time{}) {
			times = append(times, x)
		}
	}
	assert.WithinDuration(t, shared.Time(t, c.Times[0]), times[0], time.Millisecond)
	assert.WithinDuration(t, shared.Time(t, c.Times[1]), times[len(times)-1], time.Millisecond)
}

func (c *sharedCase) checkDecoded(t *testing.T, a *dtio.Array) {
	want := c.Decoded
	if want == nil || c.Times != nil || strings.HasPrefix(a.Type(), "complex") {
		return
	}
	if strings.HasSuffix(a.Type(), "int64") && want.Nulls == 0 && want.Count > 0 {
		assert.Equal(t, [2]string{string(want.Min.(json.Number)), string(want.Max.(json.Number))}, wideRange(t, a))
		return
	}
	values, err := dtio.Read[float64](t.Context(), a)
	if strings.HasSuffix(a.Type(), "int64") && err != nil {
		require.ErrorIs(t, err, formats.ErrValue) // with nulls and all 64 bits, no Go type holds them
		return
	}
	require.NoError(t, err)
	lo, hi, sum, n := math.Inf(1), math.Inf(-1), 0.0, 0
	for _, x := range values {
		if !math.IsNaN(x) {
			lo, hi, sum, n = min(lo, x), max(hi, x), sum+x, n+1
		}
	}
	require.Equal(t, [2]int{want.Count - want.NaNs, want.Nulls + want.NaNs}, [2]int{n, len(values) - n})
	for i, got := range []float64{lo, hi, sum / float64(n)} {
		x := toFloat(t, []any{want.Min, want.Max, want.Mean}[i])
		exact := x == got || i < 2 && a.Type() == "float32" && float32(x) == float32(got)
		if n > 0 && !exact && !math.IsNaN(x) {
			assert.InDelta(t, x, got, want.Tol)
		}
	}
}

// wideRange returns the least and greatest of 64-bit integers, in full.
func wideRange(t *testing.T, a *dtio.Array) [2]string {
	if a.Type() == "uint64" {
		values := read[uint64](t, a)
		return [2]string{fmt.Sprint(slices.Min(values)), fmt.Sprint(slices.Max(values))}
	}
	values := read[int64](t, a)
	return [2]string{fmt.Sprint(slices.Min(values)), fmt.Sprint(slices.Max(values))}
}

func (c *sharedCase) checkCoordinates(t *testing.T, table *dtio.Table) {
	for name, want := range c.Coords {
		a, err := table.Column(name)
		require.NoError(t, err)
		for end, i := range []int64{0, a.Len() - 1} {
			if a.Type() == "string" {
				assert.Equal(t, want[end], read[string](t, a)[i])
			} else if text, ok := want[end].(string); ok {
				x, err := time.Parse(time.RFC3339, text)
				require.NoError(t, err)
				assert.WithinDuration(t, x, read[time.Time](t, a)[i], time.Millisecond)
			} else {
				x := toFloat(t, want[end])
				assert.InDelta(t, x, read[float64](t, a)[i], 1e-6*math.Abs(x))
			}
		}
	}
}

func toFloat(t *testing.T, number any) float64 {
	if number == nil {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(fmt.Sprint(number), 64)
	require.NoError(t, err)
	return x
}

func read[T dtio.Element](t testing.TB, a *dtio.Array) []T {
	t.Helper()
	values, err := dtio.Read[T](context.Background(), a)
	require.NoError(t, err)
	return values
}
