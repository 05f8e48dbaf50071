package chunks

import (
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"

	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/storage/filter"
)

const checksumSize = 4

// A checksum is a little-endian sum of 32 bits, before or after the data.
type checksum struct {
	name    string
	sum     func([]byte) uint32
	atStart bool
}

// newChecksum returns nil and no error for a codec that is no checksum.
func newChecksum(c meta.Codec) (filter.Codec, error) {
	codec := checksum{name: c.Name, atStart: c.Name != "crc32c"}
	switch c.Name {
	case "fletcher32":
		return filter.Fletcher32{}, nil
	case "crc32":
		codec.sum = crc32.ChecksumIEEE
	case "adler32":
		codec.sum = adler32.Checksum
	case "crc32c":
		codec.sum = func(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }
	default:
		return nil, nil
	}
	switch location := c.Config.Get("location"); {
	case location == `"start"`, location == `"end"`:
		codec.atStart = location == `"start"`
	case !location.IsNull():
		return nil, malformed(`its codec %q has the location %v, not "start" or "end"`, c.Name, location)
	}
	if c.Name == "crc32c" && !codec.atStart {
		return filter.CRC32C{}, nil
	}
	return codec, nil
}

func (checksum) MaxEncoded(n int) int { return filter.CRC32C{}.MaxEncoded(n) }

func (c checksum) Decode(dst, src []byte, _ filter.Range) (int, error) {
	size := len(src) - checksumSize
	if size < 0 {
		return 0, malformed("%s: it is shorter than its checksum", c.name)
	}
	data, stored := src[:size], src[size:]
	if c.atStart {
		stored, data = src[:checksumSize], src[checksumSize:]
	}
	if c.sum(data) != binary.LittleEndian.Uint32(stored) {
		return 0, malformed("%s: its checksum does not match", c.name)
	}
	if size > len(dst) {
		return 0, malformed("%s: %w", c.name, filter.ErrTooLong)
	}
	return copy(dst, data), nil
}
