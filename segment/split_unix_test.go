//go:build unix

package segment_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

func TestAFaultInAnyKernelOnAnyGoroutineIsAnError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	memory, err := unix.Mmap(-1, 0, 8<<20, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	defer func() { require.NoError(t, unix.Munmap(memory)) }()
	for _, text := range []string{
		"contiguous(9,int32)", "contiguous(2000000,int32)", "vector(1000000,1,2,int32)", "vector(9,3,99,int32)",
		"indexed_block(1,[0,9,4],int32)", "hvector(999,1,4,vector(999,1,999,int32))", "contiguous(99,long)",
	} {
		src := segment.Buffer{Data: memory, Type: parse(t, text), Count: 1, Rep: external}
		dst := segment.Buffer{Data: make([]byte, src.Type.Size()), Type: datatype.Byte, Count: src.Type.Size()}
		assert.ErrorIs(t, segment.Copy(dst, src), segment.ErrFault, text)
		assert.ErrorIs(t, segment.Copy(src, dst), segment.ErrFault, text)
	}
}
