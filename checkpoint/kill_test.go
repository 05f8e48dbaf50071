package checkpoint

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

const childVariable = "DTIO_CHECKPOINT_CHILD"

// children are the programs that tests run as processes of their own.
var children = map[string]func(args []string) error{"write": writeForever}

func TestMain(m *testing.M) {
	if child := children[os.Getenv(childVariable)]; child == nil {
		m.Run()
	} else if err := child(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func childCommand(t testing.TB, name string, args ...string) *exec.Cmd {
	program, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"="+name), os.Stderr
	return cmd
}

// writeForever saves the steps after a given one, in every way there is, and
// prints each that is reported as durable.
func writeForever(args []string) error {
	step, err := strconv.ParseInt(args[1], 10, 64)
	for ; err == nil; step++ {
		fmt.Println(step)
		var opts []Option
		if step%5 == 0 {
			opts = append(opts, WithCompression())
		}
		err = comm.Run(context.Background(), 1+int(step%3), func(ctx context.Context, c comm.Comm) error {
			return saveState(ctx, c, args[0], step+1, step%2 == 0, opts...)
		})
	}
	return err
}

// killWriter lets a writer finish one checkpoint, to learn its pace, and kills it
// a fraction of that time later. It returns the last step that it reported.
func killWriter(t *testing.T, dir string, step int64, fraction float64) int64 {
	cmd := childCommand(t, "write", dir, fmt.Sprint(step))
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	out := bufio.NewReader(pipe)
	_, err = out.ReadString('\n')
	require.NoError(t, err)
	began := time.Now()
	first, err := out.ReadString('\n')
	require.NoError(t, err)
	time.Sleep(time.Duration(fraction * float64(time.Since(began))))
	require.NoError(t, cmd.Process.Kill())
	rest, err := io.ReadAll(out)
	require.NoError(t, err)
	require.Error(t, cmd.Wait())
	steps := strings.Fields(first + string(rest))
	step, err = strconv.ParseInt(steps[len(steps)-1], 10, 64)
	require.NoError(t, err)
	return step
}

func TestAKilledWriterLeavesAWholeCheckpoint(t *testing.T) {
	kills := 200
	if testing.Short() {
		kills = 30
	}
	dir, r := t.TempDir(), rand.New(rand.NewPCG(6, 200))
	var step int64
	interrupted := 0
	for range kills {
		reported := killWriter(t, dir, step, r.Float64())
		step = requireWhole(t, dir)
		require.Contains(t, []int64{reported, reported + 1}, step)
		if len(listDir(t, dir)) > 1 {
			interrupted++
		}
	}
	t.Logf("%d of %d kills left a temporary or a superseded file", interrupted, kills)
	require.Positive(t, interrupted)
	require.NoError(t, saveState(t.Context(), comm.Self(), dir, step+1, false))
	require.Len(t, listDir(t, dir), 1, "what the kills left is cleared")
}
