package output

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// openTerminal returns a new pseudo-terminal, and what it shows.
func openTerminal(t *testing.T) (terminal *os.File, screen *bufio.Reader) {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { require.NoError(t, master.Close()) })
	require.NoError(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(master.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, terminal.Close()) })
	return terminal, bufio.NewReader(master)
}

func TestTextIsEscapedOnlyOnATerminal(t *testing.T) {
	const text = "é,\x1b[2J,\u202e,\r\n"
	write := func(target Target) {
		target.Text = true
		require.NoError(t, target.Write(t.Context(), func(f *File) error {
			_, err := io.WriteString(f, text)
			return err
		}))
	}
	terminal, screen := openTerminal(t)
	for _, target := range []Target{{Name: "-", Stdout: terminal}, {Name: terminal.Name()}} {
		write(target)
		line, err := screen.ReadString('\n')
		require.NoError(t, err)
		require.Equal(t, `é,\x1b[2J,\u202e,\r`, strings.TrimSpace(line))
	}
	var pipe strings.Builder
	write(Target{Name: "-", Stdout: &pipe})
	require.Equal(t, text, pipe.String())
}
