//go:build unix

package fence

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Pages returns at least n bytes between two pages that fault when touched.
func Pages(t testing.TB, n int) []byte {
	page := os.Getpagesize()
	n = (n/page + 1) * page
	all, err := unix.Mmap(-1, 0, n+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(all)) })
	require.NoError(t, unix.Mprotect(all[page:page+n], unix.PROT_READ|unix.PROT_WRITE))
	return all[page : page+n : page+n]
}
