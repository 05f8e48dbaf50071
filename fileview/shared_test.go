package fileview

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
)

func assertSharedAt(ctx context.Context, t *testing.T, f *File, want int64) {
	at, err := f.SharedOffset(ctx)
	assert.Equal(t, []any{want, nil}, []any{at, err})
	assert.NoError(t, comm.Barrier(ctx, f.Comm()))
}

func TestOrderedCallsAppendRecordsOfUnequalSizes(t *testing.T) {
	for _, separately := range []bool{false, true} {
		assert.Equal(t, "log:bccabbccc", withFile(t, "log:", ReadWrite|Append, separately, func(ctx context.Context, f *File, rank int) {
			for extra := range 2 {
				assert.NoError(t, errorOf(f.WriteOrdered(ctx, f.Comm(), raw(bytes.Repeat([]byte{'a' + byte(rank)}, rank+extra)))))
			}
			assertSharedAt(ctx, t, f, 13)
			assert.ErrorIs(t, errorOf(f.SeekShared(ctx, -14, io.SeekCurrent)), ErrInvalid)
			assert.ErrorContains(t, errorOf(f.SeekShared(ctx, int64(rank), io.SeekStart)), "rank 1 calls SeekShared(1, 0)")
			assert.NoError(t, errorOf(f.SeekShared(ctx, -5, io.SeekEnd)))
			got := make([]byte, 2)
			n, err := f.ReadOrdered(ctx, f.Comm(), raw(got))
			assert.Equal(t, []string{"bb", "cc", "c"}[rank], string(got[:n]))
			assert.Equal(t, []error{nil, nil, io.EOF}[rank], err)
			assertSharedAt(ctx, t, f, 14)
		}))
	}
}

func TestSharedWritesNeverCollide(t *testing.T) {
	for _, separately := range []bool{false, runtime.GOOS == "linux"} {
		records := []string{"<a>", "<bb>", "<ccc>"}
		text := withFile(t, "", WriteOnly, separately, func(ctx context.Context, f *File, rank int) {
			for range 2 {
				for range 50 {
					assert.NoError(t, errorOf(f.WriteShared(ctx, raw([]byte(records[rank])))))
				}
				assert.NoError(t, errorOf(f.WriteOrdered(ctx, f.Comm(), raw([]byte{'0' + byte(rank)}))))
			}
		})
		assert.Regexp(t, `^((<a>|<bb>|<ccc>){150}012){2}$`, text)
		for _, record := range records {
			assert.Equal(t, 100, strings.Count(text, record))
		}
	}
}

func TestACallThatIsRefusedLeavesTheSharedPointer(t *testing.T) {
	withFile(t, "abcdefgh", ReadWrite|Append, false, func(ctx context.Context, f *File, rank int) {
		assert.NoError(t, errorOf(f.SetView(ctx, 0, datatype.Int32, datatype.Int32, datatype.Native)))
		assert.ErrorIs(t, errorOf(f.WriteShared(ctx, values(t, []float32{1}))), ErrMismatch)
		assert.ErrorIs(t, errorOf(f.WriteOrdered(ctx, f.Comm(), raw(make([]byte, 4+rank/2)))), ErrInvalid)
		assertSharedAt(ctx, t, f, 0)
	})
}
