//go:build amd64 && !purego

package kernel

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAssemblyKeepsToItsRegisters(t *testing.T) {
	for name, forbidden := range map[string]string{
		// The assembler accepts some of these, and a CPU with only AVX2 then dies.
		"kernels_amd64.s":        `\b([XY](1[6-9]|[23]\d)|[ZK]\d+|[SB]P)\b`,
		"kernels_avx512_amd64.s": `\b[SB]P\b`,
	} {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Empty(t, regexp.MustCompile(forbidden).FindAllString(string(source), 3), name)
	}
}
