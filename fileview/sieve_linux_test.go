package fileview

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/mmapio"
)

const weaveBytes, weaveStep = 48 << 10, 3 << 10

// weave writes its mark into every other three bytes of a file, a part at a time.
func weave(ctx context.Context, f *mmapio.File, side int, s Strategy) error {
	filetype, err := datatype.Parse("resized(contiguous(3,byte),0,6)")
	if err != nil {
		return err
	}
	v, err := New(f, int64(3*side), datatype.Byte, filetype, datatype.Native, WithStrategy(s))
	for at := int64(0); at < weaveBytes && err == nil; at += weaveStep {
		_, err = v.WriteAt(ctx, raw(bytes.Repeat([]byte{'a' + byte(side)}, weaveStep)), at)
	}
	return err
}

// serveWeaves is the child of TestInterleavedWriters. It weaves each file that
// its parent names, and answers with a byte.
func serveWeaves(t *testing.T) {
	for {
		var path string
		var side, s int
		if _, err := fmt.Scanf("%q %d %d\n", &path, &side, &s); err != nil {
			return
		}
		f, err := mmapio.Open(path, mmapio.WithCreate())
		require.NoError(t, err)
		require.NoError(t, weave(t.Context(), f, side, Strategy(s)))
		require.NoError(t, f.Close())
		fmt.Print("!")
	}
}

type weaver func(f *mmapio.File, side int, s Strategy) error

func processWeaver(t *testing.T) weaver {
	cmd := exec.Command(os.Args[0], "-test.run=^TestInterleavedWriters$")
	cmd.Env = append(os.Environ(), "DTIO_WEAVER=1")
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	err = cmd.Start()
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("an emulated test cannot start itself")
	}
	require.NoError(t, err)
	t.Cleanup(func() { in.Close(); assert.NoError(t, cmd.Wait()) })
	return func(f *mmapio.File, side int, s Strategy) error {
		fmt.Fprintf(in, "%q %d %d\n", f.Name(), side, s)
		answer := make([]byte, 1)
		if _, err := io.ReadFull(out, answer); err != nil || answer[0] != '!' {
			return errors.Join(err, errors.New("the child failed"))
		}
		return nil
	}
}

func TestInterleavedWriters(t *testing.T) {
	if os.Getenv("DTIO_WEAVER") != "" {
		serveWeaves(t)
		return
	}
	needLocalFiles(t)
	want := bytes.Repeat([]byte("aaabbb"), weaveBytes/3)
	check := func(t *testing.T, left, right weaver) {
		for i, a := range strategies[1:] {
			for _, b := range strategies[1+i:] {
				f := fileOf(t, nil)
				var g errgroup.Group
				g.Go(func() error { return left(f, 0, a) })
				g.Go(func() error { return right(f, 1, b) })
				require.NoError(t, g.Wait())
				assert.True(t, bytes.Equal(want, contents(t, f)), "%v beside %v", a, b)
			}
		}
	}
	t.Run("processes", func(t *testing.T) { check(t, processWeaver(t), processWeaver(t)) })
	t.Run("goroutines", func(t *testing.T) {
		same := func(f *mmapio.File, side int, s Strategy) error { return weave(t.Context(), f, side, s) }
		check(t, same, same)
	})
}

func TestFullDisk(t *testing.T) {
	full, err := mmapio.Open("/dev/full", mmapio.WithWrite())
	require.NoError(t, err)
	defer full.Close()
	_, err = byteView(t, full, 0, "resized(byte,0,2)").WriteAt(t.Context(), raw(make([]byte, 1<<20)), 0)
	assert.ErrorIs(t, err, syscall.ENOSPC)

	// A limit on file size refuses space in the same calls as a full disk.
	var limit unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	signal.Ignore(unix.SIGXFSZ)
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 30, Max: limit.Max}))
	defer func() { require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &limit)) }()
	eachStrategy(t, func(t *testing.T, s Strategy) {
		v := byteView(t, fileOf(t, nil), 1<<30-5000, "resized(byte,0,2)", WithStrategy(s))
		n, err := v.WriteAt(t.Context(), raw(make([]byte, 1<<20)), 0)
		assert.ErrorIs(t, err, syscall.EFBIG)
		assert.LessOrEqual(t, n, int64(2500))
	})
}
