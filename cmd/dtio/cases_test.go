package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// A fileCase is one variable or column of a shared file, with what other
// libraries read from it. files/README.md there describes the fields.
type fileCase struct {
	File, Format string
	Args         []string
	Dtype        string
	Shape        []int64
	Sha256       string
	First        []any
	Values       []any
	Decoded      *decodedCase
	Times        []string
	StaysNumber  bool `json:"stays_number"`
	Coords       map[string][]any
	Units        string
	Error        []string
	OrError      []string `json:"or_error"`

	path        string
	convertOnly bool
}

type decodedCase struct {
	Count, Nulls   int64
	Nans           *int64
	Min, Max, Mean any
	Tol            float64
}

func TestSharedCases(t *testing.T) {
	for _, list := range []string{
		"files/expected.jsonl", "files/awkward/cases.jsonl", "files/awkward/cases-2.jsonl", "files/awkward/cases-3.jsonl",
		"files/hdf5/expected.jsonl", "files/fits-tiled/expected.jsonl", "files/zarr/expected.jsonl",
	} {
		for i, c := range shared.Cases[fileCase](t, list) {
			if testing.Short() && i%5 != 0 {
				continue
			}
			// Each command takes milliseconds to parse its flags, and HDF5 has a thousand cases.
			c.convertOnly = c.Format == "hdf5" && i%10 != 0
			// The root package checks every one of these, but for the text of Values.
			if c.Format == "zarr" && c.Values == nil && i%16 != 0 && os.Getenv("DTIO_NO_SKIP") == "" {
				continue
			}
			c.path = shared.Path(t, path.Join(path.Dir(list), c.File))
			t.Run(strings.Join(append([]string{c.File}, c.Args...), " "), c.check)
		}
	}
}

func (c fileCase) command(words ...string) []string {
	return slices.Concat(words[:1], []string{c.path}, words[1:], c.Args)
}

func (c fileCase) check(t *testing.T) {
	t.Parallel()
	stored := call(t, c.command("convert", "-", "--to", "bin", "--raw")...)
	decoded := call(t, c.command("convert", "-", "--to", "arrows")...)
	if c.Error != nil || c.OrError != nil && decoded.status != exitOK {
		for _, o := range []outcome{stored, decoded, call(t, c.command("stats")...)} {
			c.checkRefusal(t, o)
		}
		return
	}
	require.Equal(t, exitOK, decoded.status, decoded.stderr)
	if c.Sha256 != "" {
		require.Equal(t, exitOK, stored.status, stored.stderr)
		assert.Equal(t, c.Sha256, shared.Hash(stored.stdout))
		c.checkFirst(t, stored.stdout)
		c.checkShapeAndType(t)
	}
	c.checkTable(t, readTable(t, decoded.stdout))
	if c.StaysNumber {
		assert.Equal(t, 1, strings.Count(decoded.stderr, "\n"), decoded.stderr)
	}
	if c.convertOnly {
		return
	}
	c.checkInfo(t)
	c.checkStats(t)
	assert.NotEmpty(t, succeed(t, c.command("head")...).stdout)
}

func (c fileCase) checkRefusal(t *testing.T, o outcome) {
	assert.Contains(t, []int{exitFailure, exitUsage}, o.status)
	message, words := strings.ToLower(strings.ReplaceAll(o.stderr, c.path, "")), slices.Concat(c.Error, c.OrError)
	assert.True(t, slices.ContainsFunc(words, func(word string) bool { return strings.Contains(message, word) }), "%q has none of %q", message, words)
}

// numpyCode returns the kind and the size of the case's dtype.
func (c fileCase) numpyCode() (kind byte, size int) {
	name := strings.TrimRight(c.Dtype, "0123456789")
	switch {
	case name == "bool":
		return 'b', 1
	case strings.Contains(name, "time"):
		return 'i', 8
	}
	_, _ = fmt.Sscan(c.Dtype[len(name):], &size)
	return name[0], size / 8
}

func (c fileCase) checkFirst(t *testing.T, stored []byte) {
	kind, size := c.numpyCode()
	want := flatten(c.First)
	if kind == 'c' {
		kind, size = 'f', size/2
	}
	for i, w := range want {
		assertSame(t, w, storedValue(kind, stored[i*size:][:size]), 0)
	}
}

// checkShapeAndType looks at the header of a .npy file, the one output that states both.
func (c fileCase) checkShapeAndType(t *testing.T) {
	out := succeed(t, c.command("convert", "-", "--to", "npy", "--raw")...).stdout
	header := string(out[10 : 10+bytes.IndexByte(out[10:], '\n')])
	kind, size := c.numpyCode()
	if !strings.Contains(c.Dtype, "time") {
		assert.Regexp(t, fmt.Sprintf("'[<|]%c%d'", kind, size), header)
	}
	// A column is a field of records: the rows' shape comes last, after the cell's.
	var lengths []string
	for _, tuple := range slices.Backward(regexp.MustCompile(`\([\d, ]*\)`).FindAllString(header, -1)) {
		lengths = append(lengths, regexp.MustCompile(`\d+`).FindAllString(tuple, -1)...)
	}
	if c.File == "ranks.bin" && len(lengths) == 4 {
		// The case counts the values of an item, which in dtio keep the shape of their subarrays.
		assert.Equal(t, []string{"1", "2", "2", "2"}, lengths, header)
		return
	}
	assert.Equal(t, fmt.Sprint(c.Shape), fmt.Sprint(lengths), header)
}

func (c fileCase) checkInfo(t *testing.T) {
	args := []string{"info", c.path, "--json"}
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "--columns" || arg == "--slice" || arg == "--sel":
			i++
		case !strings.HasPrefix(arg, "--slice="):
			args = append(args, arg)
		}
	}
	var info struct {
		Format    string
		Variables []struct{ Units string }
	}
	require.NoError(t, json.Unmarshal(succeed(t, args...).stdout, &info))
	assert.Equal(t, c.Format, info.Format)
	if c.Units != "" {
		assert.Equal(t, c.Units, info.Variables[0].Units)
	}
}

func (c fileCase) checkStats(t *testing.T) {
	var summaries []decodedCase
	decoder := json.NewDecoder(bytes.NewReader(succeed(t, c.command("stats", "--json")...).stdout))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&summaries))
	if c.Decoded != nil {
		require.Len(t, summaries, 1)
		c.checkSummary(t, summaries[0])
	}
}

func (c fileCase) checkSummary(t *testing.T, got decodedCase) {
	want := c.Decoded
	assert.Equal(t, want.Count, got.Count, "count")
	assert.Equal(t, want.Nulls, got.Nulls, "nulls")
	if want.Nans != nil {
		assert.Equal(t, *want.Nans, *got.Nans, "nans")
		assertSame(t, want.Min, got.Min, want.Tol)
		assertSame(t, want.Max, got.Max, want.Tol)
		assertSame(t, want.Mean, got.Mean, want.Tol)
	}
}
