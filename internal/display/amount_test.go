package display

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAmounts(t *testing.T) {
	assert.Equal(t, "1 byte", Bytes(1))
	assert.Equal(t, "1,023 bytes", Bytes(1023))
	assert.Equal(t, "130.0 KiB", Bytes(133_100))
	assert.Equal(t, "1.0 MiB", Bytes(1<<20-1))
	assert.Equal(t, "8.0 EiB", Bytes(math.MaxInt64))
	assert.Equal(t, "0 rows", Count(0, "row"))
	assert.Equal(t, "-100", Thousands(-100))
	assert.Equal(t, "-9,223,372,036,854,775,808", Thousands(math.MinInt64))
}

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "010": 10, "12B": 12, "64k": 64 << 10, "1.5GiB": 3 << 29, "20GB": 20e9, "2 MiB": 2 << 20,
		"9223372036854775807": math.MaxInt64,
	} {
		got, err := ParseBytes(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "-1", "1.5", "1,000", "G", "3iB", "9223372036854775808", "9000P"} {
		_, err := ParseBytes(text)
		assert.ErrorContains(t, err, "expected a number of bytes", text)
	}
}
