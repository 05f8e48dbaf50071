package plot

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func labels(ticks []tick) string {
	var texts []string
	for _, t := range ticks {
		texts = append(texts, t.label)
	}
	return strings.Join(texts, " | ")
}

func TestNumberTicks(t *testing.T) {
	for want, r := range map[string]Range{
		"-50 | 0 | 50":                {90, -90},
		"0.1 | 0.2 | 0.3 | 0.4":       {0.1, 0.4},
		"1000.00 | 1000.01 | 1000.02": {999.995, 1000.029},
		"0 | 2e-07 | 4e-07 | 6e-07":   {0, 7e-7},
		"-1e+308 | 0 | 1e+308":        {-math.MaxFloat64, math.MaxFloat64},
		"1.0e+09 | 1.1e+09 | 1.2e+09": {1e9, 1.29e9},
	} {
		assert.Equal(t, want, labels(numberTicks(r, 4, false)))
	}
	assert.Equal(t, "0 | 1", labels(numberTicks(Range{-0.5, 1.5}, 10, true)))
}

func TestTimeTicks(t *testing.T) {
	start := float64(time.Date(1999, 12, 31, 20, 0, 0, 0, time.UTC).Unix())
	for want, span := range map[string]float64{
		"1999-12-31\n21:00 | 2000-01-01\n00:00 | 2000-01-01\n03:00": 9 * 3600,
		"2000-01-01 | 2000-01-02 | 2000-01-03":                      3 * day,
		"2000-01 | 2000-04 | 2000-07 | 2000-10":                     300 * day,
		"2000 | 2020 | 2040":                                        50 * 365 * day,
	} {
		assert.Equal(t, want, labels(timeTicks(Range{start, start + span}, 4)))
	}
}
