package fileview

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/mmapio"
)

func TestAtomicCallsNeverInterleave(t *testing.T) {
	for _, separately := range []bool{false, true} {
		withFile(t, "", ReadWrite, separately, func(ctx context.Context, f *File, rank int) {
			// A call for each byte gives the ranks every chance to interleave.
			v, err := f.SetView(ctx, 0, datatype.Byte, parse(t, "resized(byte,0,2)"), datatype.Native, WithStrategy(Vectored))
			assert.NoError(t, err)
			assert.NoError(t, f.SetAtomic(ctx, true))
			assert.True(t, f.Atomic())
			own, got := bytes.Repeat([]byte{'a' + byte(rank)}, 300), make([]byte, 300)
			for range 5 {
				assert.NoError(t, errorOf(v.WriteAll(ctx, f.Comm(), raw(own), 0)))
				assert.NoError(t, errorOf(v.WriteAt(ctx, raw(own), 0)))
				assert.NoError(t, errorOf(v.ReadAt(ctx, raw(got), 0)))
				assert.Equal(t, len(got), bytes.Count(got, got[:1]))
			}
		})
	}
}

func TestAWriteWaitsOnlyWhereASieveCouldCollide(t *testing.T) {
	f := fileOf(t, make([]byte, 100))
	other, err := mmapio.Open(f.Name(), mmapio.WithWrite())
	require.NoError(t, err)
	defer other.Close()
	_, err = other.LockRange(t.Context(), 50, 1)
	require.NoError(t, err)
	group, err := Open(t.Context(), comm.Self(), f.Name(), ReadWrite)
	require.NoError(t, err)
	defer group.Close(t.Context())
	write := func(v *View, offset int64, patience time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		return errorOf(v.WriteAt(ctx, raw(make([]byte, 10)), offset))
	}
	plain := group.View()
	assert.NoError(t, write(byteView(t, f, 0, "byte"), 40, time.Minute))
	assert.NoError(t, write(byteView(t, f, 0, "byte", WithSoleWriter()), 45, time.Minute))
	assert.NoError(t, write(plain, 45, time.Minute))
	assert.ErrorIs(t, write(byteView(t, f, 0, "byte"), 45, 5*time.Millisecond), context.DeadlineExceeded)
	require.NoError(t, errorOf(group.SetView(t.Context(), 0, datatype.Byte, datatype.Byte, datatype.Native, WithStrategy(Sieved))))
	assert.ErrorIs(t, write(plain, 45, 5*time.Millisecond), context.DeadlineExceeded)
}
