package main

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestTheCommittedSamplesAreCurrent(t *testing.T) {
	for name, generate := range samples {
		want := generate()
		got, err := os.ReadFile(filepath.Join(shared.Root(), "testdata", name))
		require.NoError(t, err)
		assert.Equal(t, len(want), len(got), name)
		if runtime.GOARCH == "amd64" { // elsewhere fused arithmetic rounds the last digit otherwise
			assert.True(t, bytes.Equal(want, got), "%s is stale: go run ./internal/testkit/samples testdata", name)
		}
	}
}
