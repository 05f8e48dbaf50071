//go:build !unix

package kernel

import "testing"

// fenced returns plain memory here, so only stray writes show, and not stray reads.
func fenced(_ *testing.T, n int) []byte { return make([]byte, n) }
