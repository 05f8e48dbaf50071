//go:build interop

package dataloop_test

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
)

func TestInteropGraphvizAcceptsAnyFieldName(t *testing.T) {
	var fields []datatype.Field
	for i, name := range []string{`"`, `\`, `a\"];`, "<b>&amp;{|}", "\x00\xff\n", "温度", strings.Repeat("long", 10_000)} {
		fields = append(fields, datatype.Field{Name: name, Type: []*datatype.Type{datatype.Int8, datatype.Float64}[i%2]})
	}
	record, err := datatype.Record(fields...)
	require.NoError(t, err)
	var picture bytes.Buffer
	require.NoError(t, record.WriteDot(&picture, datatype.Native))
	dot := exec.Command("dot", "-Tsvg")
	dot.Stdin = &picture
	svg, err := dot.Output()
	require.NoError(t, err)
	assert.Contains(t, string(svg), "&lt;b&gt;&amp;amp;{|}")
	assert.Contains(t, string(svg), "温度")
}
