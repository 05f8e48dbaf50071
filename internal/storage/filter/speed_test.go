package filter

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// temperatures returns a chunk of float32: a smooth field with noise, rounded to 1/256.
func temperatures() (data []byte) {
	rng := rand.New(rand.NewPCG(4, 5))
	for i := range 300 * 600 {
		y, x := float64(i/600), float64(i%600)
		t := 40*math.Sin(y/95) - 12 + 3*math.Sin(x/70)*math.Cos(y/30) + 0.07*rng.NormFloat64()
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(math.Round(256*t)/256)))
	}
	return data
}

type zlibEncoder struct{}

func (zlibEncoder) Encode(dst, src []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	w := zlib.NewWriter(out)
	_, err := w.Write(src)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func BenchmarkDecoders(b *testing.B) {
	plain := temperatures()
	for _, c := range []struct {
		name     string
		encoder  Encoder
		pipeline Pipeline
	}{
		{"shuffle+zlib", Encoders{Shuffle{4}, zlibEncoder{}}, Pipeline{Shuffle{4}, Zlib{}}},
		{"zstd", Zstd{Level: 3}, Pipeline{Zstd{}}},
		{"zstd by the library", Zstd{Level: 3}, Pipeline{libraryZstd{}}},
		{"blosc", Blosc{Size: 4}, Pipeline{Blosc{}}},
	} {
		packed, err := c.encoder.Encode(nil, plain)
		require.NoError(b, err)
		dst := make([]byte, len(plain))
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(plain)))
			for b.Loop() {
				require.NoError(b, c.pipeline.Decode(dst, packed, 0, All))
			}
		})
	}
}

func BenchmarkEncoders(b *testing.B) {
	plain := temperatures()
	for name, encoder := range map[string]Encoder{"blosc": Blosc{Size: 4}, "zstd": Zstd{}, "gzip": Gzip{}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(plain)))
			var packed []byte
			for b.Loop() {
				var err error
				packed, err = encoder.Encode(packed[:0], plain)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(len(packed))/float64(len(plain)), "size")
		})
	}
}
