package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/format/h5"
)

// detect returns the name of the format of data, or "".
func detect(data string) string {
	format := Formats.Detect(&File{Reader: strings.NewReader(data), Size: int64(len(data)), Start: []byte(data)})
	if format == nil {
		return ""
	}
	return format.Name
}

func TestDetect(t *testing.T) {
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	const arrowStream = "\xff\xff\xff\xff\x20\x00\x00\x00\x10\x00\x00\x00\x00\x00\x0a\x00\x0c\x00\x06\x00\x05\x00\x08\x00\x0a\x00\x00\x00"
	for want, starts := range map[string][]string{
		"empty":   {""},
		"netcdf":  {"CDF\x01", "CDF\x05" + zeros(40), "CDF"},
		"fits":    {"SIMPLE  =                    T", "SIMP"},
		"npy":     {"\x93NUMPY\x01\x00"},
		"npz":     {"PK\x03\x04", "PK\x05\x06"},
		"fortran": {"\x04\x00\x00\x00abcd\x04\x00\x00\x00"},
		"arrow":   {"ARROW1\x00\x00"},
		"arrows":  {arrowStream + zeros(20)},
		"hdf5":    {h5.Signature, "MATLAB 7.3" + zeros(502) + h5.Signature, zeros(16384) + h5.Signature},
		"grib": {
			"GRIB\x00\x00\x00\x02", "GRIB\xc3\xa9\xff\x01", "GRIB\x00\x01\x00\x01", "\x01\r\r\n123\r\r\nHTXA50 EGRR 010000\r\r\nGRIB\x00\x20\x94\x01",
		},
		"html": {"<!DOCTYPE HTML PUBLIC>", "\ufeff\r\n <html>", "<?xml version='1.0'?>\n<!-- x -->\n<HTML lang=fr>\xe9"},
		"xml":  {`<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>`},
		"lfs":  {"version https://git-lfs.github.com/spec/v1\n"},
		"tar":  {"a.nc" + zeros(253) + "ustar"},
		"":     {"x", "CDFX", "GRIB is a format", "<htmlish", zeros(100), strings.Repeat("\xff", 100), "\xff\xff\xff\xff" + zeros(100)},
	} {
		for _, start := range starts {
			assert.Equal(t, want, detect(start), "%q", start)
		}
	}
}

func FuzzDetect(f *testing.F) {
	f.Add("\xff\xff\xff\xff\x10\x00\x00\x00\x08\x00\x00\x00\x0c\x00\x00\x00\x04\x00\x00\x00\x00\x00\x00\x00")
	f.Fuzz(func(t *testing.T, data string) {
		assert.Equal(t, data == "", detect(data) == "empty")
	})
}
