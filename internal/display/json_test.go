package display

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONIsExactAndSafeForATerminal(t *testing.T) {
	const text = "<°\u009b\x1b\U000e0041>"
	var out strings.Builder
	require.NoError(t, WriteJSON(&out, []any{text, JSONFloat(math.NaN()), JSONFloat(math.Inf(-1)), JSONFloat(float32(0.1))}))
	assert.Contains(t, out.String(), `"<°\u009b\u001b\udb40\udc41>"`)
	var back []any
	require.NoError(t, json.Unmarshal([]byte(out.String()), &back))
	assert.Equal(t, []any{text, "NaN", "-Infinity", 0.1}, back)
}
