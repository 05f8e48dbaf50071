package cftime

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPeriodIsAsLongAsItsLastField(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"2000": 366 * day, "2000-02": 29 * day, "2000-02-03": day, "20000203": day,
		"2000-02-03T04": time.Hour, "2000-02-03 04:05": time.Minute, "2000-02-03T04:05:06": 1,
	} {
		s, ok := Parse(text)
		require.True(t, ok, text)
		first, last, ok := s.Period()
		require.True(t, ok, text)
		assert.Equal(t, want-1, last.Sub(first), text)
	}
}
