package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

func TestSlicesFollowPython(t *testing.T) {
	const huge = "99999999999999999999"
	for text, want := range map[string][]int32{
		"": {0, 1, 2, 3, 4}, ":": {0, 1, 2, 3, 4}, "...": {0, 1, 2, 3, 4}, "::": {0, 1, 2, 3, 4},
		"2": {2}, "-1": {4}, "+1": {1}, "1:3": {1, 2}, "-3:": {2, 3, 4}, ":-3": {0, 1}, "3:1": {}, "9:": {},
		"::2": {0, 2, 4}, "::-1": {4, 3, 2, 1, 0}, "3:0:-2": {3, 1}, "-9:9": {0, 1, 2, 3, 4}, "9:-9:-3": {4, 1},
		"-9::-1": {}, "0::-1": {0}, " [ 1 : 3 , ] ": {1, 2}, "x = 1:3": {1, 2},
		"3:" + huge: {3, 4}, "1::" + huge: {1}, "::-" + huge: {4}, "-" + huge + ":1": {0},
	} {
		got, err := numbers[int32](sliced(t, arrayOf(stored("x", counting(5))), text))
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func cube() *Array {
	return arrayOf(stored("v", counting(24), Dim{Name: "t", Len: 2}, Dim{Name: "y", Len: 3}, Dim{Name: "x", Len: 4}))
}

func TestSlicesOfSeveralDimensions(t *testing.T) {
	for _, texts := range [][]string{{"1,:,3"}, {"1,...,3"}, {"x=3,t=1"}, {"...,3", "-1"}, {"::-1", "0", "x=-1"}} {
		a := cube()
		for _, text := range texts {
			a = sliced(t, a, text)
		}
		assert.Equal(t, []Dim{{Name: "y", Len: 3}}, a.Dims(), texts)
		assert.Equal(t, []any{15., 19., 23.}, all(t, a), texts)
	}
}

func TestWrongSlicesNameTheDimension(t *testing.T) {
	for text, want := range map[string]string{
		"0,3":       `index 3 is out of range for dimension "y" of length 3`,
		"...,-5":    `index -5 is out of range for dimension "x" of length 4`,
		"0,0,0,0":   "too many indices: 4, for 3 dimensions (t=2, y=3, x=4)",
		"...,0,...": "more than once",
		"::0":       `dimension "t" has a step of zero`,
		"0,1.5":     `"1.5" for dimension "y" of length 3 is neither`,
		"0,,1":      `"" for dimension "y"`,
		"1:2:3:4":   "neither an index nor start:stop:step",
		"1:2:3:":    "neither an index nor start:stop:step",
		"z=1":       `no dimension "z" to slice; the dimensions are (t=2, y=3, x=4)`,
		"0,x=1":     "name all of a slice's terms or none",
		"x=1,x=2":   "sliced twice",
	} {
		_, err := cube().Slice(text)
		assert.ErrorIs(t, err, errkind.ErrSelection, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzSlice(f *testing.F) {
	for _, seed := range []string{"0,:,1:3:2", "...,::-1", "x=-1,t=0:", "[9223372036854775807::-9223372036854775808]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := cube().Slice(text)
		if err != nil {
			require.ErrorIs(t, err, errkind.ErrSelection)
			return
		}
		seen := map[any]bool{}
		for _, x := range all(t, a) {
			seen[x] = true
		}
		assert.Len(t, seen, int(a.Len()))
	})
}
