package fits

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseCard(t *testing.T) {
	for line, want := range map[string]card{
		"A       =                    T / yes":  {key: "A", value: true, comment: "yes"},
		"A       = +007":                        {key: "A", value: int64(7)},
		"A       = 9223372036854775808":         {key: "A", value: uint64(1 << 63)},
		"A       = -1.5D+02/no blank":           {key: "A", value: -150.0, comment: "no blank"},
		"A       = .5":                          {key: "A", value: 0.5},
		"A       = (1, -2.5)":                   {key: "A", value: complex(1, -2.5)},
		"A       =          / undefined":        {key: "A", comment: "undefined"},
		"A       = ' it''s a/b  ' / it's text":  {key: "A", value: " it's a/b", comment: "it's text"},
		"A       = ''":                          {key: "A", value: ""},
		"A       = 'O'Brien' / a lone quote":    {key: "A", value: "O'Brien", comment: "a lone quote"},
		"A       = 'never closed":               {key: "A", value: "never closed"},
		"A       = NaN":                         {key: "A", value: "NaN"},
		"A       = 1_0":                         {key: "A", value: "1_0"},
		"bscale=2":                              {key: "BSCALE", value: int64(2)},
		"BZERO    = 32768":                      {key: "BZERO", value: int64(32768)},
		"HIERARCH ESO  DET Gain = 1.5 / e/ADU":  {key: "ESO DET Gain", value: 1.5, comment: "e/ADU"},
		"HISTORY = 3":                           {key: "HISTORY", value: "= 3", commentary: true},
		"NOTE      no equals sign here, x = 'y": {key: "NOTE", value: "  no equals sign here, x = 'y", commentary: true},
	} {
		assert.Equal(t, want, parseCard(fmt.Sprintf("%-80s", line)), line)
	}
}
