package web

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// unforeseen returns how many of 60 headers were not guessed before they were
// read. Their distances repeat a pattern.
func unforeseen(pattern ...int64) (count int) {
	var h hops
	var guessed []int64
	at := int64(0)
	for i := range 60 {
		if !slices.Contains(guessed, at) {
			count++
		}
		guessed = append(guessed, h.advance(at, at+2880)...)
		guessed = append(guessed, h.advance(at+2880, at+5760)...)
		at += pattern[i%len(pattern)]
	}
	return count
}

func TestHeadersAtRegularDistancesAreForeseen(t *testing.T) {
	assert.Equal(t, 4, unforeseen(400_000))
	assert.Equal(t, 8, unforeseen(900_000, 700_000, 300_000))
}

func TestNothingIsGuessedWithoutAPattern(t *testing.T) {
	var h hops
	for i := range int64(50) {
		assert.Empty(t, h.advance(i*i*100_000, i*i*100_000+8))
	}
}
