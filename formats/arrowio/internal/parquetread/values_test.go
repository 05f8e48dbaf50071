package parquetread

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

// readValues returns the first n values of a page, taken step at a time.
func readValues(e *element, encoding int64, data []byte, n, step int) (all [][]byte, err error) {
	v, err := newValues(e, encoding, data)
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for len(all) < n && err == nil {
		part := make([][]byte, min(step, n-len(all)))
		if v.encoding == encodingDictionary {
			err = v.skip(len(part), s)
		} else {
			err = v.arrays(part, s)
		}
		for _, value := range part {
			all = append(all, bytes.Clone(value))
		}
	}
	return all, err
}

// deltaStrings is "axis", "axle", "babble" and "babyhood", the example of
// Encodings.md: the prefixes 0 2 0 3, the lengths 4 2 6 5, and the suffixes.
const deltaStrings = "\x08\x01\x04\x00" + "\x03\x03\x44\x01\x00" + "\x08\x01\x04\x08" + "\x03\x03\x70\x00\x00" + "axislebabbleyhood"

func TestStringsThatShareTheirStarts(t *testing.T) {
	got, err := readValues(&element{physical: typeByteArray}, encodingDeltaArrays, []byte(deltaStrings), 4, 3)
	require.NoError(t, err)
	require.Equal(t, "axis axle babble babyhood", string(bytes.Join(got, []byte(" "))))
}

// FuzzValues has no guard against panics, and requires that a page gives the same
// values wherever the edges of chunks fall in it.
func FuzzValues(f *testing.F) {
	f.Add(uint8(typeByteArray), uint8(encodingDeltaArrays), uint8(4), []byte(deltaStrings))
	f.Add(uint8(typeByteArray), uint8(encodingDeltaLengths), uint8(4), []byte(deltaStrings[9:]))
	f.Add(uint8(typeByteArray), uint8(encodingPlain), uint8(2), []byte("\x01\x00\x00\x00a\x00\x00\x00\x00"))
	f.Add(uint8(typeInt64), uint8(encodingDeltas), uint8(4), []byte(deltaStrings))
	f.Add(uint8(typeFixedArray), uint8(encodingStreamSplit), uint8(4), []byte("abcdefghijkl"))
	f.Add(uint8(typeBoolean), uint8(encodingRLE), uint8(18), []byte{4, 0, 0, 0, 10 << 1, 1, 1<<1 | 1, 0xa5})
	f.Add(uint8(typeFloat), uint8(encodingDictionary), uint8(8), []byte{3, 3, 0x88, 0xc6, 0xfa})
	f.Fuzz(func(t *testing.T, physical, encoding, n uint8, data []byte) {
		e := &element{physical: int64(physical % (typeFixedArray + 1)), length: 3}
		whole, err := readValues(e, int64(encoding), data, int(n), int(n))
		inParts, errInParts := readValues(e, int64(encoding), data, int(n), 3)
		require.Equal(t, err == nil, errInParts == nil, "%v, %v", err, errInParts)
		if err == nil {
			require.Equal(t, bytes.Join(whole, []byte(" ")), bytes.Join(inParts, []byte(" ")))
		}
	})
}
