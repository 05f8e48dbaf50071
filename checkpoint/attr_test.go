package checkpoint

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAttributes(t *testing.T) {
	type values struct {
		text, blank string
		step        int
		elapsed     time.Duration
		done        bool
		weights     []float32
		seeds       []uint
	}
	items := func(v *values) []Item {
		return []Item{Attr("text", &v.text), Attr("blank", &v.blank), Attr("step", &v.step), Attr("elapsed", &v.elapsed),
			Attr("done", &v.done), Attr("weights", &v.weights), Attr("seeds", &v.seeds)}
	}
	path, want := tempPath(t), values{"a\x00\xff\"é\n", "", -3, time.Hour, true, []float32{0.5, 2}, []uint{}}
	require.NoError(t, Save(t.Context(), path, items(&want)))
	got := values{blank: "old"}
	require.NoError(t, Load(t.Context(), path, items(&got)))
	assert.Equal(t, want, got)

	f, err := Open(t.Context(), path)
	require.NoError(t, err)
	defer f.Close()
	assert.Equal(t, map[string]any{"text": want.text, "blank": "", "step": int64(-3), "elapsed": int64(time.Hour),
		"done": int8(1), "weights": want.weights, "seeds": []uint64{}}, f.Attrs())

	var single float32
	for want, item := range map[string]Item{
		`attribute "step": the file holds the int64 -3, which is no float32`: Attr("step", &single),
		`the file holds the []float32 [0.5 2], which is no float32`:          Attr("weights", &single),
	} {
		err := f.Load(t.Context(), []Item{item})
		assert.ErrorContains(t, err, want)
		assert.ErrorIs(t, err, ErrMismatch)
	}
	err = f.Load(t.Context(), []Item{Attr("stop", &single)})
	assert.ErrorContains(t, err, `no attribute "stop": the file holds "blank", "done", "elapsed", "seeds", "step"`)
	assert.ErrorIs(t, err, ErrNotFound)
}

func TestAnAttributeOfANamedTypeKeepsEveryBit(t *testing.T) {
	type kelvin float32
	const signalling = 0x7f800001
	path, unset := tempPath(t), kelvin(math.Float32frombits(signalling))
	require.NoError(t, Save(t.Context(), path, []Item{Attr("t", &unset)}))
	var got kelvin
	require.NoError(t, Load(t.Context(), path, []Item{Attr("t", &got)}))
	assert.EqualValues(t, signalling, math.Float32bits(float32(got)))
}
