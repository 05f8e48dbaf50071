package output

import (
	"io"
	"strings"

	"github.com/dtio/dtio/internal/display"
)

// forStream returns the writer for a standard output or a device. Text that goes
// to a terminal is escaped, since an input's strings could otherwise control it.
func (t Target) forStream(stream io.Writer) io.Writer {
	if t.Text && IsTerminal(stream) {
		return escaper{stream}
	}
	return stream
}

// An escaper spells out every control character but the line feed.
type escaper struct{ w io.Writer }

func (e escaper) Write(p []byte) (int, error) {
	lines := strings.Split(string(p), "\n")
	for i, line := range lines {
		lines[i] = display.Escape(line)
	}
	if _, err := io.WriteString(e.w, strings.Join(lines, "\n")); err != nil {
		return 0, err
	}
	return len(p), nil
}
