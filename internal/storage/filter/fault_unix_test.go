//go:build unix

package filter

import (
	"os"
	"runtime"
	"testing"

	"github.com/klauspost/compress/snappy"
	"github.com/pierrec/lz4/v4"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/dtio/dtio/internal/fault"
	"github.com/dtio/dtio/internal/testkit/fence"
)

// Assembly that writes SP, ours or a library's, would end the program here: the
// runtime cannot unwind it, for the panic or for a collection that meets it.
func TestAFaultInTheInputIsAnError(t *testing.T) {
	plain := wave(200000, 4)
	encode := func(e Encoder) []byte {
		packed, err := e.Encode(nil, plain)
		require.NoError(t, err)
		return packed
	}
	block := make([]byte, lz4.CompressBlockBound(len(plain)))
	n, err := lz4.CompressBlock(plain, block, nil)
	require.NoError(t, err)
	for codec, packed := range map[Codec][]byte{
		Gzip{}: encode(Gzip{}), Zstd{}: encode(Zstd{}), libraryZstd{}: encode(Zstd{}), Blosc{}: encode(Blosc{Size: 4}),
		Shuffle{4}: plain, CRC32C{}: encode(CRC32C{}), Fletcher32{}: plain, Snappy{}: snappy.Encode(nil, plain), LZ4Block{}: block[:n],
	} {
		pageSize := os.Getpagesize()
		pages := fence.Pages(t, len(packed)+pageSize)
		copy(pages, packed)
		for _, at := range []int{len(packed) / 8, len(packed) * 3 / 4} {
			page := pages[at&^(pageSize-1):][:pageSize]
			require.NoError(t, unix.Mprotect(page, unix.PROT_NONE))
			_, err := fault.Guard(func() (int, error) {
				defer runtime.GC()
				return codec.Decode(make([]byte, len(plain)), pages[:len(packed)], All)
			})
			require.Error(t, err, "%T", codec)
			if codec != (LZ4Block{}) { // Without its assembly, that library takes any panic for damage.
				require.ErrorIs(t, err, fault.Err, "%T", codec)
			}
			require.NoError(t, unix.Mprotect(page, unix.PROT_READ))
		}
	}
}
