package npy

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBadHeaders(t *testing.T) {
	for cause, file := range map[string][]byte{
		"does not start":       []byte("NUMPY, but not quite"),
		"version 4.0":          []byte(magic + "\x04\x00\x00\x00"),
		"claims 4294967295":    []byte(magic + "\x02\x00\xff\xff\xff\xff"),
		`lacks the key "shape`: withHeader("{'descr': '<f4', 'fortran_order': False}", ""),
		"neither True":         withHeader("{'descr': '<f4', 'fortran_order': 1, 'shape': ()}", ""),
		"negative":             fileOf("'<f4'", "(-1,)", ""),
		"65 dimensions":        fileOf("'<f4'", "("+strings.Repeat("1,", 65)+")", ""),
		"overflows":            fileOf("'<f4'", "(4294967296, 0, 4294967296)", ""),
		"of no bytes":          fileOf("'|S0'", "(1000000000000,)", ""),
		"truncated":            fileOf("'<f4'", "(1000000000000,)", ""),
		"unknown":              fileOf("'<f3'", "()", ""),
		"two fields":           fileOf("[('a', '|u1'), ('a', '|u1')]", "()", "ab"),
		"not a name, a dtype":  fileOf("['a']", "()", ""),
	} {
		_, err := read(file, "data")
		assert.ErrorContains(t, err, cause)
	}
}

func TestAClaimedHeaderTakesNoMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readHeader(strings.NewReader(magic + "\x02\x00\x00\x00\x20\x00"))
	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, err, "truncated")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(maxHeaderBytes/2))
}
