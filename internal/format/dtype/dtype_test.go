package dtype

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]DType{
		">f4":             {Order: '>', Kind: 'f', Size: 4, Step: 1},
		"<uint16":         {Order: '<', Kind: 'u', Size: 2, Step: 1},
		"d":               {Kind: 'f', Size: 8, Step: 1},
		"b":               {Kind: 'i', Size: 1, Step: 1},
		"|b1":             {Kind: 'b', Size: 1, Step: 1},
		"a5":              {Kind: 'S', Size: 5, Step: 1},
		"U3":              {Kind: 'U', Size: 12, Step: 1},
		"datetime64[10s]": {Kind: 'M', Size: 8, Unit: "s", Step: 10},
	} {
		got, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "f3", "i16", "float", "long", "f4[s]", "M4", "M8[0s]", "M8[x]", "S", "<>f4", "f4,f4"} {
		_, err := Parse(text)
		assert.Error(t, err, text)
	}
}

func TestNameInvertsNumber(t *testing.T) {
	for name := range numbers {
		d, err := Parse(name)
		require.NoError(t, err)
		assert.Equal(t, name, Name(d.Number()))
		assert.Equal(t, d.Size, d.Number().Size())
	}
}
