package engine_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

func planOf(t *datatype.Type, rep datatype.Rep) *engine.Plan {
	return engine.For((*loop.Loop)(t.Loop(rep)), basic.Native)
}

func TestABoxMovesAtStridesOnBothSidesAndLeavesTheGaps(t *testing.T) {
	src, dst := []byte("abcdefghijklmnopqrstuvwxyz"), bytes.Repeat([]byte("."), 23)
	levels := []engine.Level{{N: 2, Src: -4, Dst: 3}, {N: 2, Src: 2, Dst: 6}, {N: 2, Src: 18, Dst: 12}}
	assert.True(t, planOf(datatype.Uint8, datatype.Native).MoveBox(engine.Side{Data: dst}, engine.Side{Data: src, Origin: 4}, 2, levels))
	assert.Equal(t, "ef.ab.gh.cd.wx.st.yz.uv", string(dst))
}

func TestABoxThatIsDeclinedMovesNothing(t *testing.T) {
	src, uint8s := engine.Side{Data: bytes.Repeat([]byte{1}, 64), Origin: 8}, planOf(datatype.Uint8, datatype.Native)
	for name, c := range map[string]struct {
		plan   *engine.Plan
		origin int64
		level  engine.Level
	}{
		"past the source":        {uint8s, 0, engine.Level{N: 2, Src: 53, Dst: 4}},
		"before the source":      {uint8s, 0, engine.Level{N: 2, Src: -9, Dst: 4}},
		"past the destination":   {uint8s, 1, engine.Level{N: 2, Src: 4, Dst: 60}},
		"before the destination": {uint8s, -1, engine.Level{N: 2, Src: 4, Dst: 4}},
		"an origin that wraps":   {uint8s, math.MaxInt64, engine.Level{N: 2, Src: 4, Dst: 4}},
		"a step that wraps":      {uint8s, 0, engine.Level{N: 5, Src: 1 << 62, Dst: 4}},
		"no places":              {uint8s, 8, engine.Level{N: 0, Src: 4, Dst: 4}},
		"values with a codec":    {planOf(datatype.Bool, datatype.External32), 0, engine.Level{N: 2, Src: 4, Dst: 4}},
	} {
		dst := engine.Side{Data: make([]byte, 64), Origin: c.origin}
		assert.False(t, c.plan.MoveBox(dst, src, 4, []engine.Level{c.level}), name)
		assert.Equal(t, make([]byte, 64), dst.Data, name)
	}
}
