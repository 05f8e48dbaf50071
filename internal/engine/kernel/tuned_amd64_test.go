//go:build amd64 && !purego

package kernel

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachProcessor runs a test with this processor's kernels, and then with those of
// one that lacks VBMI.
func eachProcessor(t *testing.T, test func(*testing.T)) {
	t.Run("this one", test)
	if hasVBMI {
		hasVBMI = false
		defer func() { hasVBMI = true }()
		t.Run("without VBMI", test)
	}
}

// A processor with VBMI runs these kernels too, so no other test would see it used in them.
func TestDwordPermutesNeedNoVBMI(t *testing.T) {
	source, err := os.ReadFile("kernels_avx512_amd64.s")
	require.NoError(t, err)
	kernels := regexp.MustCompile(`// Requires: (.*)\nTEXT ·\w+Dwords`).FindAllSubmatch(source, -1)
	require.Len(t, kernels, 2*maxWindows)
	for _, k := range kernels {
		assert.Equal(t, "AVX, AVX512BW, AVX512F", string(k[1]))
	}
}

func TestAssemblyKeepsToItsRegisters(t *testing.T) {
	for name, forbidden := range map[string]string{
		// The assembler accepts some of these, and a CPU with only AVX2 then dies.
		"kernels_amd64.s":         `\b([XY](1[6-9]|[23]\d)|[ZK]\d+|[SB]P)\b`,
		"kernels_avx512_amd64.s":  `\b[SB]P\b`,
		"kernels_records_amd64.s": `\b(X(1[6-9]|[23]\d)|[YZK]\d+|[SB]P)\b`,
	} {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Empty(t, regexp.MustCompile(forbidden).FindAllString(string(source), 3), name)
	}
}
