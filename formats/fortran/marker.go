package fortran

import (
	"encoding/binary"
	"fmt"
	"io"
)

// framing is the form of the markers that stand before and after each record.
type framing struct {
	width int64
	big   bool
}

// framings has the commoner forms first, which settles ties.
var framings = []framing{{4, false}, {4, true}, {8, false}, {8, true}}

func (f framing) String() string {
	if f.big {
		return fmt.Sprintf("%d-byte big-endian", f.width)
	}
	return fmt.Sprintf("%d-byte little-endian", f.width)
}

func (f framing) decode(b []byte) int64 {
	switch f {
	case framing{4, false}:
		return int64(int32(binary.LittleEndian.Uint32(b)))
	case framing{4, true}:
		return int64(int32(binary.BigEndian.Uint32(b)))
	case framing{8, false}:
		return int64(binary.LittleEndian.Uint64(b))
	}
	return int64(binary.BigEndian.Uint64(b))
}

const windowSize = 4096

// markers reads markers at ascending offsets through a window, so that short
// records cost no read each and long ones are passed over.
type markers struct {
	framing
	file   io.ReaderAt
	size   int64
	window []byte
	start  int64 // the window's offset in the file
}

// at returns the marker at an offset, which must leave room for one.
func (m *markers) at(offset int64) (int64, error) {
	if offset+m.width > m.start+int64(len(m.window)) {
		if m.window == nil {
			m.window = make([]byte, windowSize)
		}
		m.start, m.window = offset, m.window[:min(windowSize, m.size-offset)]
		if n, err := m.file.ReadAt(m.window, offset); n < len(m.window) {
			return 0, fmt.Errorf("reading the marker at byte %d: %w", offset, err)
		}
	}
	return m.decode(m.window[offset-m.start:]), nil
}
