package fileview

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
)

// apart returns a path for each rank that is spelt differently for each, so that the
// ranks behave as processes do: each has its own descriptor.
func apart(path string, c comm.Comm) string {
	dir, name := filepath.Split(path)
	return dir + strings.Repeat("."+string(filepath.Separator), c.Rank()) + name
}

// withFile runs three ranks on a file that starts with some text, and returns what
// it holds in the end. Nothing else may be left in its folder.
func withFile(t *testing.T, text string, mode Mode, separately bool, rank func(ctx context.Context, f *File, rank int)) string {
	path := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	require.NoError(t, comm.Run(t.Context(), 3, func(ctx context.Context, c comm.Comm) error {
		own := path
		if separately {
			own = apart(path, c)
		}
		f, err := Open(ctx, c, own, mode)
		if err != nil {
			return err
		}
		rank(ctx, f, c.Rank())
		return f.Close(ctx)
	}))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, entries, 1)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func errorOf[T any](_ T, err error) error { return err }

func TestAFailedOpenFailsEveryRank(t *testing.T) {
	dir := t.TempDir()
	path, absent := filepath.Join(dir, "data"), filepath.Join(dir, "absent")
	require.NoError(t, os.WriteFile(path, []byte("kept"), 0o666))
	for name, c := range map[string]struct {
		paths [2]string
		modes [2]Mode
		kind  error
	}{
		"absent":         {[2]string{absent, absent}, [2]Mode{ReadWrite, ReadWrite}, fs.ErrNotExist},
		"exists":         {[2]string{path, path}, [2]Mode{WriteOnly | Create | Exclusive, WriteOnly | Create | Exclusive}, fs.ErrExist},
		"other modes":    {[2]string{path, path}, [2]Mode{ReadOnly, ReadWrite}, ErrInvalid},
		"other files":    {[2]string{path, absent}, [2]Mode{ReadWrite | Create, ReadWrite | Create}, ErrInvalid},
		"no access mode": {[2]string{absent, absent}, [2]Mode{Create, Create}, ErrInvalid},
		"only exclusive": {[2]string{path, path}, [2]Mode{ReadWrite | Exclusive, ReadWrite | Exclusive}, ErrInvalid},
		"other folders": {
			[2]string{absent, filepath.Join(t.TempDir(), "absent")}, [2]Mode{ReadWrite | Create | Exclusive, ReadWrite | Create | Exclusive}, fs.ErrNotExist,
		},
	} {
		errs := onRanks(t, 2, func(ctx context.Context, group comm.Comm) error {
			return errorOf(Open(ctx, group, c.paths[group.Rank()], c.modes[group.Rank()]))
		})
		require.ErrorIs(t, errs[0], c.kind, name)
		assert.EqualError(t, errs[1], errs[0].Error(), name)
		assert.FileExists(t, path, name)
		assert.NoFileExists(t, absent, name)
	}
}

func TestANilCommIsAnError(t *testing.T) {
	ctx, v := t.Context(), byteView(t, fileOf(t, nil), 0, "byte")
	f, err := Open(ctx, comm.Self(), filepath.Join(t.TempDir(), "data"), ReadWrite|Create)
	require.NoError(t, err)
	defer f.Close(ctx)
	for _, err := range []error{
		errorOf(Open(ctx, nil, "data", ReadOnly)), errorOf(v.ReadAll(ctx, nil, raw(nil), 0)), errorOf(v.WriteAll(ctx, nil, raw(nil), 0)),
		errorOf(v.Cursor(ctx).ReadAll(nil, raw(nil))), errorOf(f.WriteOrdered(ctx, nil, raw(nil))),
	} {
		assert.ErrorContains(t, err, "the Comm is nil")
	}
}

func TestModesLimitAccess(t *testing.T) {
	assert.Equal(t, "abc", withFile(t, "abc", ReadOnly, false, func(ctx context.Context, f *File, _ int) {
		assert.ErrorIs(t, errorOf(f.View().WriteAt(ctx, raw([]byte("x")), 0)), fs.ErrPermission)
		assert.ErrorIs(t, errorOf(f.WriteOrdered(ctx, f.Comm(), raw([]byte("x")))), fs.ErrPermission)
		assert.ErrorIs(t, f.Truncate(ctx, 0), fs.ErrPermission)
		assert.NoError(t, f.Sync(ctx))
	}))
	withFile(t, "abc", WriteOnly, false, func(ctx context.Context, f *File, _ int) {
		assert.ErrorIs(t, errorOf(f.View().ReadAll(ctx, f.Comm(), raw(make([]byte, 1)), 0)), fs.ErrPermission)
	})
	assert.Equal(t, "ReadWrite|Append", (ReadWrite | Append).String())
}

func TestCloseDeletesAndEndsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	for _, err := range onRanks(t, 3, func(ctx context.Context, c comm.Comm) error {
		f, err := Open(ctx, c, path, ReadWrite|Create|DeleteOnClose)
		if err != nil {
			return err
		}
		assert.FileExists(t, path)
		assert.NoError(t, f.Close(ctx))
		assert.NoFileExists(t, path)
		assert.ErrorIs(t, errorOf(f.View().WriteAt(ctx, raw([]byte("x")), 0)), fs.ErrClosed)
		assert.ErrorIs(t, errorOf(f.WriteShared(ctx, raw([]byte("x")))), fs.ErrClosed)
		return f.Close(ctx)
	}) {
		assert.ErrorIs(t, err, fs.ErrClosed)
	}
}

func TestSizesChangeTogether(t *testing.T) {
	for _, separately := range []bool{false, true} {
		long := strings.Repeat("abcdef", 10_000)
		assert.Equal(t, "abcd\x00\x00", withFile(t, long, ReadWrite, separately, func(ctx context.Context, f *File, rank int) {
			dst := raw(make([]byte, len(long)))
			assert.NoError(t, errorOf(f.View().ReadAt(ctx, dst, 0)))
			assert.ErrorContains(t, f.Truncate(ctx, int64(rank)), "rank 1 calls Truncate(1)")
			assert.ErrorIs(t, f.Truncate(ctx, -1), ErrInvalid)
			assert.NoError(t, errors.Join(f.Truncate(ctx, 4), f.Preallocate(ctx, 2)))
			n, err := f.View().ReadAt(ctx, dst, 0)
			assert.Equal(t, []any{int64(4), io.EOF}, []any{n, err})
			assert.NoError(t, errors.Join(f.Preallocate(ctx, 6), f.Sync(ctx)))
		}))
	}
	f := fileOf(t, []byte("ab"))
	require.NoError(t, rewriteStart(t.Context(), f, 4))
	assert.Equal(t, "ab\x00\x00", string(contents(t, f)))
}

func TestViewsMustAgreeOnTheEtype(t *testing.T) {
	withFile(t, "", ReadWrite, false, func(ctx context.Context, f *File, rank int) {
		etype, before := []*datatype.Type{datatype.Int32, datatype.Int32, datatype.Int64}[rank], f.View()
		assert.ErrorContains(t, errorOf(f.SetView(ctx, 0, etype, etype, datatype.Native)), "but rank 2 of 8 bytes")
		assert.ErrorContains(t, errorOf(f.SetView(ctx, 0, etype, etype, datatype.Rep(9*rank))), "rank 1: ")
		assert.Same(t, before, f.View())
	})
}

func TestRequestsRunInOrderBesideTheProgramsMessages(t *testing.T) {
	assert.Equal(t, "aAbBcC012", withFile(t, "", WriteOnly, false, func(ctx context.Context, f *File, rank int) {
		released := make(chan struct{})
		first := f.Start(func(c comm.Comm) (int64, error) {
			<-released
			return f.WriteOrdered(ctx, c, raw([]byte{'a' + byte(rank), 'A' + byte(rank)}))
		})
		f.Start(func(c comm.Comm) (int64, error) { return f.WriteOrdered(ctx, c, raw([]byte{'0' + byte(rank)})) })
		assert.NoError(t, comm.Barrier(ctx, f.Comm()))
		close(released)
		assert.NoError(t, comm.Barrier(ctx, f.Comm()))
		n, err := first.Wait()
		assert.Equal(t, []any{int64(2), nil}, []any{n, err})
	})) // Close waits for the second
}

func TestARequestCannotWaitForItself(t *testing.T) {
	assert.Equal(t, "012", withFile(t, "", WriteOnly, false, func(ctx context.Context, f *File, rank int) {
		for _, method := range []func(context.Context) error{f.Sync, f.Close} {
			assert.ErrorIs(t, errorOf(f.Start(func(comm.Comm) (int64, error) { return 0, method(ctx) }).Wait()), ErrInvalid)
		}
		assert.NoError(t, errorOf(f.WriteOrdered(ctx, f.Comm(), raw([]byte{'0' + byte(rank)}))))
	}))
}

func TestARequestOnAPlainCommEndsAtOnce(t *testing.T) {
	ctx := t.Context()
	f, err := Open(ctx, struct{ comm.Comm }{comm.Self()}, filepath.Join(t.TempDir(), "data"), WriteOnly|Create)
	require.NoError(t, err)
	request := f.Start(func(c comm.Comm) (int64, error) { return f.WriteOrdered(ctx, c, raw([]byte("abc"))) })
	size, err := f.Size()
	assert.Equal(t, []any{int64(3), nil}, []any{size, err})
	<-request.Done()
	require.NoError(t, f.Close(ctx))
	assert.ErrorIs(t, errorOf(f.Start(func(comm.Comm) (int64, error) { return 0, nil }).Wait()), fs.ErrClosed)
}

func TestCollectiveCallsMoveTheCursor(t *testing.T) {
	assert.Equal(t, "abcABCabc", withFile(t, "", ReadWrite, false, func(ctx context.Context, f *File, rank int) {
		assert.NoError(t, errorOf(f.SetView(ctx, int64(rank), datatype.Byte, parse(t, "resized(byte,0,3)"), datatype.Native, WithStrategy(TwoPhase))))
		cursor, own := f.Cursor(ctx), []byte{'a' + byte(rank), 'A' + byte(rank)}
		assert.NoError(t, errorOf(cursor.WriteAll(f.Comm(), raw(own))))
		assert.NoError(t, errorOf(cursor.WriteAll(f.Comm(), raw(own[:1]))))
		assert.NoError(t, errorOf(cursor.Seek(-2, io.SeekCurrent)))
		got := make([]byte, 3)
		assert.Equal(t, io.EOF, errorOf(cursor.ReadAll(f.Comm(), raw(got))))
		assert.Equal(t, []byte{own[1], own[0], 0}, got)
	}))
}

func TestSettingsAndHints(t *testing.T) {
	f := fileOf(t, make([]byte, 1<<16))
	var report Report
	v := viewOf(t, f, 5, "long", "vector(2,1,3,long)", datatype.External32,
		WithStrategy(Sieved), WithBufferSize(8192), WithStripeSize(10_000), WithStripeUnit(3000), WithReport(func(r Report) { report = r }))
	s := v.Settings()
	assert.Equal(t, Settings{
		Displacement: 5, Etype: datatype.Long, Filetype: s.Filetype, Rep: datatype.External32,
		Strategy: Sieved, BufferSize: 8192, Aggregators: 16, StripeSize: 12_000, StripeUnit: 3000,
	}, s)
	bounds, err := v.Bounds(s.Filetype)
	require.NoError(t, err)
	assert.EqualValues(t, 16, bounds.Extent)
	require.NoError(t, errorOf(v.ReadAt(t.Context(), zeroed(datatype.Long, 5000), 0)))
	assert.EqualValues(t, 5, report.Calls)
}

// alignedFile fails a write that crosses a multiple of 3000.
type alignedFile struct{ io.ReaderAt }

func (alignedFile) WriteAt(p []byte, off int64) (int, error) {
	if off/3000 != (off+int64(len(p))-1)/3000 {
		return 0, errors.New("the write crosses a stripe")
	}
	return len(p), nil
}

func TestAggregatorsKeepToTheFileSystemsStripes(t *testing.T) {
	assert.Equal(t, make([]error, 3), onRanks(t, 3, func(ctx context.Context, c comm.Comm) error {
		v := byteView(t, alignedFile{}, 777+int64(c.Rank()), "resized(byte,0,3)", WithStrategy(TwoPhase), WithStripeSize(2000), WithStripeUnit(3000))
		return errorOf(v.WriteAll(ctx, c, raw(make([]byte, 10_000)), 0))
	}))
}
