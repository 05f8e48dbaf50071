//go:build !amd64 || purego

package kernel

import "testing"

func eachProcessor(t *testing.T, test func(*testing.T)) { test(t) }
