package meta

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
	"github.com/dtio/dtio/internal/value"
)

const (
	soundV2 = `"zarr_format": 2, "shape": [4, 6], "chunks": [2, 3], "dtype": "<i2", "fill_value": null, "order": "C"`
	soundV3 = `"zarr_format": 3, "node_type": "array", "shape": [4, 6], "data_type": "int16", "fill_value": 0,
		"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [4, 6]}}, "chunk_key_encoding": "default",
		"codecs": [` + little + `]`
	little = `{"name": "bytes", "configuration": {"endian": "little"}}`
)

// parseWith parses a sound array of which some members are overridden.
func parseWith(t *testing.T, version int, members, attrs string) (*Array, error) {
	sound := map[int]string{2: soundV2, 3: soundV3}[version]
	document, err := pyjson.Parse([]byte("{" + sound + ", " + members + "}"))
	require.NoError(t, err)
	if version == 2 {
		return ParseV2(document, pyjson.Value(attrs))
	}
	return ParseV3(document)
}

func TestFillValues(t *testing.T) {
	for _, c := range []struct{ dtype, fill, want string }{
		{`"<f8"`, `"NaN"`, "000000000000f87f"},
		{`">f4"`, `NaN`, "7fc00000"},
		{`">f2"`, `65519`, "7bff"},
		{`">f2"`, `65520`, "7c00"},
		{`">f2"`, `-6e-8`, "8001"},
		{`">f4"`, `"0x7fc00001"`, "7fc00001"},
		{`">u8"`, `18446744073709551615`, "ffffffffffffffff"},
		{`">i8"`, `9007199254740993`, "0020000000000001"},
		{`"|S4"`, `"n/a"`, "6e2f6100"},
		{`">i2"`, `-999.0`, "fc19"},
		{`"|u1"`, `-0.0`, "00"},
		{`">M8[s]"`, `"NaT"`, "8000000000000000"},
		{`">c8"`, `[1.5, "-Infinity"]`, "3fc00000ff800000"},
		{`"|S4"`, `"bi9h"`, "6e2f6100"},
		{`">U2"`, `"é"`, "000000e900000000"},
		{`"<U2"`, `0`, ""},
	} {
		a, err := parseWith(t, 2, `"dtype": `+c.dtype+`, "fill_value": `+c.fill, "")
		require.NoError(t, err, c)
		require.Equal(t, c.want, hex.EncodeToString(a.Fill), c)
	}
}

func TestEveryHalfRoundsToItself(t *testing.T) {
	for bits := range uint16(math.MaxUint16) {
		if x := HalfValue(bits); !math.IsNaN(x) && halfBits(x) != bits {
			t.Fatalf("%#04x became %#04x", bits, halfBits(x))
		}
	}
	require.Equal(t, 2048.0, RoundFloat(2049, 2), "a tie goes to even")
	require.Equal(t, 2052.0, RoundFloat(2051, 2))
}

func TestBase64OfABigEndianRecordIsLittleEndian(t *testing.T) {
	a, err := parseWith(t, 3, `"data_type": {"name": "structured", "configuration": {"fields": [["i", "int16"], ["b", "uint8"]]}},
		"fill_value": "AQID", "codecs": [{"name": "bytes", "configuration": {"endian": "big"}}]`, "")
	require.NoError(t, err)
	require.Equal(t, []byte{2, 1, 3}, a.Fill)
}

func TestRefusals(t *testing.T) {
	shard := func(config string) string {
		return `"codecs": [{"name": "sharding_indexed", "configuration": {"chunk_shape": [2, 3], "codecs": [` + little + `], "index_codecs": [` + little + `], ` + config + `}}]`
	}
	for _, c := range []struct {
		version       int
		members, want string
		kind          error
	}{
		{2, `"fill_value": 40000`, "fill_value 40000", errkind.ErrMalformed},
		{2, `"fill_value": 0.5`, "fill_value", errkind.ErrMalformed},
		{2, `"order": "K"`, "order", errkind.ErrMalformed},
		{2, `"dimension_separator": "../"`, "separator", errkind.ErrUnsupported},
		{2, `"dtype": "|S999999999"`, "limit", errkind.ErrUnsupported},
		{2, `"dtype": [["a", "<i2"], ["a", "<i2"]]`, "two fields", errkind.ErrMalformed},
		{2, `"dtype": [["a", "<i8", [4611686018427387904, 4]]]`, "limit", errkind.ErrUnsupported},
		{2, `"dtype": "|O", "filters": [{"id": "pickle"}]`, "pickle", errkind.ErrUnsupported},
		{2, `"chunks": [4294967296, 4294967296]`, "larger than any file", errkind.ErrMalformed},
		{2, `"shape": [9223372036854775807, 1]`, "64 bits", errkind.ErrMalformed},
		{3, `"codecs": ["bytes"]`, "endian", errkind.ErrMalformed},
		{3, `"codecs": ["gzip", ` + little + `]`, "gzip", errkind.ErrUnsupported},
		{3, `"codecs": [` + little + `, ` + little + `]`, "follows", errkind.ErrMalformed},
		{3, `"codecs": ["vlen-utf8"]`, "strings", errkind.ErrMalformed},
		{3, `"codecs": [{"name": "transpose", "configuration": {"order": [0, 0]}}, ` + little + `]`, "order", errkind.ErrMalformed},
		{3, `"codecs": ["numcodecs.delta", {"name": "transpose", "configuration": {"order": [1, 0]}}, ` + little + `]`, "after delta", errkind.ErrUnsupported},
		{3, `"dimension_names": ["x"]`, "dimension_names", errkind.ErrMalformed},
		{3, shard(`"index_location": "middle"`), "index_location", errkind.ErrMalformed},
		{3, shard(`"chunk_shape": [0, 3]`), "divide", errkind.ErrMalformed},
	} {
		_, err := parseWith(t, c.version, c.members, "")
		require.ErrorContains(t, err, c.want, c.members)
		require.ErrorIs(t, err, c.kind, c.members)
	}
}

func TestKeys(t *testing.T) {
	for want, keys := range map[string]Keys{"10.0 0": {Separator: '.'}, "c/10/0 c": {Prefixed: true, Separator: '/'}} {
		require.Equal(t, want, fmt.Sprintf("%s %s", keys.Append(nil, []int64{10, 0}), keys.Append(nil, nil)))
	}
}

func TestAttributesTakeTheArraysType(t *testing.T) {
	a, err := parseWith(t, 2, `"fill_value": -1`, `{"_ARRAY_DIMENSIONS": ["y", "x"], "_FillValue": 7, "missing_value": [-9.0, "-8"],
		"valid_min": 0.0, "valid_max": 70000, "scale_factor": 1, "flags": [true], "nested": {"a": [1, 2]}, "mixed": [1, 2.5], "none": null}`)
	require.NoError(t, err)
	require.Equal(t, value.Attrs{
		{Name: "missing_value", Value: []int16{-9, -8}},
		{Name: "valid_min", Value: []float64{0}},
		{Name: "valid_max", Value: []int64{70000}},
		{Name: "scale_factor", Value: []int64{1}},
		{Name: "flags", Value: []bool{true}},
		{Name: "nested", Value: `{"a":[1,2]}`, Comment: JSONComment},
		{Name: "mixed", Value: []float64{1, 2.5}},
		{Name: "none"},
		{Name: "_FillValue", Value: []int16{-1}},
	}, a.Attributes())
}

func FuzzArrayMetadata(f *testing.F) {
	f.Add("{" + soundV2 + `, "dtype": [["v", ">f4", [2]], ["s", "|S2"]], "fill_value": "AAAAAAAAAAAAAA==", "filters": [{"id": "delta"}]}`)
	f.Add("{" + soundV3 + `, "attributes": {"_FillValue": "AAAAAAAA+H8=", "valid_range": [0, 1e3]}, "dimension_names": [null, "x"]}`)
	f.Add("{" + soundV3 + `, "codecs": [{"name": "transpose", "configuration": {"order": [1, 0]}}, {"name": "sharding_indexed",
		"configuration": {"chunk_shape": [3, 2], "codecs": [` + little + `], "index_codecs": [` + little + `, "crc32c"]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		document, err := pyjson.Parse([]byte(text))
		if err != nil {
			return
		}
		a, err := ParseV3(document)
		if err != nil {
			a, err = ParseV2(document, document.Get("attributes"))
		}
		if err != nil {
			require.False(t, strings.ContainsAny(err.Error(), "\x1b\n"), "the message %q would act on a terminal", err)
			return
		}
		require.Len(t, a.Chunk, len(a.Shape))
		require.ElementsMatch(t, identity(len(a.Shape)), a.Pipeline.Order)
		if a.Fill != nil && !a.Type.Varies() {
			require.Len(t, a.Fill, int(a.Type.Size))
		}
		a.Attributes()
	})
}

func TestOnlyAVersionThatIsAURLIsCalledADraft(t *testing.T) {
	require.ErrorContains(t, CheckVersion(pyjson.Value(`"https://example.org/zarr/spec/3.0"`), 3), "a draft of version 3")
	require.EqualError(t, CheckVersion(pyjson.Value(`"2"`), 2), `its zarr_format is "2", where version 2 is expected`)
}
