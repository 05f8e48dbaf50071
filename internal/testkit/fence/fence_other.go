//go:build !unix

package fence

import "testing"

// Pages returns at least n bytes, which this system cannot fence.
func Pages(_ testing.TB, n int) []byte { return make([]byte, n) }
