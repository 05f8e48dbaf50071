package repack

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/segment"
)

func newJob(t *testing.T, notation string, count, offset int64) Job {
	typ, err := datatype.Parse(notation)
	require.NoError(t, err)
	return Job{Type: typ, Count: count, Offset: offset, Progress: func(float64) {}, Note: func(string) {}}
}

// A route is a way for the bytes to come and go.
type route struct{ stdin, stdout bool }

var routes = []route{{false, false}, {true, false}, {false, true}, {true, true}}

// run packs or unpacks in, over the old output if that is not nil.
func (r route) run(t *testing.T, do func(context.Context, string, output.Target) error, in, old []byte) ([]byte, error) {
	var stdout bytes.Buffer
	dir, name := t.TempDir(), "-"
	target := output.Target{Name: "-", Stdin: bytes.NewReader(in), Stdout: &stdout}
	if !r.stdin {
		name = filepath.Join(dir, "in")
		require.NoError(t, os.WriteFile(name, in, 0o666))
	}
	if r.stdout {
		err := do(t.Context(), name, target)
		return append([]byte{}, stdout.Bytes()...), err
	}
	if target.Name = filepath.Join(dir, "out"); old != nil {
		require.NoError(t, os.WriteFile(target.Name, old, 0o666))
	}
	err := do(t.Context(), name, target)
	out, _ := os.ReadFile(target.Name)
	return out, err
}

type typeCase struct {
	Type          string
	Count, Origin int64
	BufferLen     int64 `json:"buffer_len"`
	Overlaps      bool
	Packed        string  `json:"packed_sha256"`
	External32    *string `json:"external32_sha256"`
}

// The shared types go backwards, overlap and have odd extents. Tiny batches
// make each of them cross many windows.
func TestSharedTypesOnEveryRoute(t *testing.T) {
	for i, c := range shared.Cases[typeCase](t, "conformance/types.jsonl") {
		if i%7 != 0 { // the engine's own tests run them all
			continue
		}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			job, r, want := newJob(t, c.Type, c.Count, c.Origin), routes[i%4], c.Packed
			job.batch = []int64{40, 500, 0}[i%3]
			if c.External32 != nil && i%5 < 2 && !rawbytes.BigEndian {
				job.StreamRep, want = datatype.External32, *c.External32
			}
			packed, err := r.run(t, job.Pack, shared.Pattern(c.BufferLen), nil)
			require.NoError(t, err, c.Type)
			require.Equal(t, want, shared.Hash(packed), c.Type)
			if !c.Overlaps {
				checkUnpack(t, job, r, packed, c.BufferLen)
			}
		})
	}
}

// checkUnpack compares a new output, and one changed in place, with one call of the engine.
func checkUnpack(t *testing.T, job Job, r route, packed []byte, length int64) {
	padded, err := job.paddedEnd(job.Count)
	require.NoError(t, err)
	fresh, old := make([]byte, padded), bytes.Repeat([]byte{0xA5}, int(length))
	got, err := r.run(t, job.Unpack, packed, nil)
	require.NoError(t, err, job.Type)
	changed, err := route{stdin: r.stdin}.run(t, job.Unpack, packed, old)
	require.NoError(t, err, job.Type)
	for _, want := range [][]byte{fresh, old} {
		if len(packed) > 0 {
			_, err := segment.Unpack(job.buffer(want, 0, job.Count), packed, 0, job.StreamRep)
			require.NoError(t, err)
		}
	}
	assert.True(t, bytes.Equal(fresh, got), "%v: new output\nwant %x\ngot  %x", job.Type, fresh, got)
	assert.True(t, bytes.Equal(old, changed), "%v: in place", job.Type)
}

func TestTheCountFollowsFromTheInput(t *testing.T) {
	for _, r := range routes {
		for _, batch := range []int64{8, 0} {
			job := newJob(t, "resized(hindexed([1,1],[2,0],byte),0,4)", All, 1)
			job.batch = batch
			var notes []string
			job.Note = func(text string) { notes = append(notes, text) }
			packed, err := r.run(t, job.Pack, []byte("-a.b.c.d.e.f.g"), nil)
			require.NoError(t, err)
			assert.Equal(t, "badcfe", string(packed))
			assert.Equal(t, []string{"packed 3 items, which leaves out the last 1 byte (--count sets the number)"}, notes)
			unpacked, err := r.run(t, job.Unpack, packed, nil)
			require.NoError(t, err)
			assert.Equal(t, "\x00a\x00b\x00c\x00d\x00e\x00f\x00", string(unpacked))
		}
	}
}

func TestRefusalsLeaveNothingBehind(t *testing.T) {
	for _, c := range []struct {
		unpack        bool
		typ           string
		count, offset int64
		message       string
	}{
		{false, "int32", 3, 0, "too short: it ends at byte 10"},
		{false, "contiguous(3,int32)", All, 0, "too short"},
		{false, "int32", 1, 50, "too short"},
		{false, "vector(2,1,-1,int32)", 1, 0, "must be at least 4"},
		{false, "int32", 1 << 62, 0, "overflow"},
		{true, "int32", All, 0, "no whole number of items of 4 bytes"},
		{true, "int32", 3, 0, "hold 2 whole items"},
		{true, "resized(int16,0,-2)", All, 4, "must be at least 8"},
		{true, "contiguous(0,int32)", All, 0, "holds no data"},
	} {
		for _, r := range routes {
			job := newJob(t, c.typ, c.count, c.offset)
			do := map[bool]func(context.Context, string, output.Target) error{false: job.Pack, true: job.Unpack}[c.unpack]
			out, err := r.run(t, do, make([]byte, 10), nil)
			assert.ErrorContains(t, err, c.message, c.typ)
			assert.Empty(t, out, c.typ)
		}
	}
}

func TestAValueThatDoesNotFitChangesNothingInPlace(t *testing.T) {
	job := newJob(t, "long", All, 0)
	job.LayoutRep, job.batch = datatype.External32, 16
	old := bytes.Repeat([]byte{0xA5}, 24)
	got, err := route{}.run(t, job.Unpack, rawbytes.Of([]int64{1, 2, 3, 4, 5, 1 << 40}), old)
	assert.ErrorContains(t, err, "element 5")
	assert.Equal(t, old, got)
}

func TestWindowsStaySmall(t *testing.T) {
	for _, notation := range []string{
		"vector(100000,1,1000000,float64)", "vector(100000,3,-5000,int16)", "contiguous(10000000,float64)",
		"contiguous(512,resized(vector(4096,1,8192,float64),0,8))",
	} {
		job, packed := newJob(t, notation, 2, 1<<40), int64(0)
		require.NoError(t, job.eachBatch(t.Context(), 2, func(b batch) error {
			require.Equal(t, packed, b.streamFirst)
			require.LessOrEqual(t, b.streamSize, int64(36<<20), notation)
			for _, w := range b.windows {
				require.LessOrEqual(t, w.high-w.low, int64(16<<20), notation)
			}
			packed += b.streamSize
			return nil
		}))
		assert.Equal(t, 2*job.Type.Size(), packed)
	}
}
