package main

import (
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

func timePack(j job) (float64, []byte, error) {
	t, err := datatype.Parse(j.Type)
	if err != nil {
		return 0, nil, err
	}
	rep, packing := datatype.Native, strings.HasPrefix(j.Op, "pack")
	if strings.HasSuffix(j.Op, "_external32") {
		rep = datatype.External32
	}
	user := segment.Buffer{Data: filled(j.BufferLen, packing), Type: t, Count: j.Count}
	stream := filled(j.PackedLen, !packing)
	nanoseconds, err := measure(func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			if packing {
				_, err = segment.Pack(stream, user, 0, rep)
			} else {
				_, err = segment.Unpack(user, stream, 0, rep)
			}
		}
		return err
	})
	if packing {
		return nanoseconds, stream, err
	}
	return nanoseconds, user.Data, err
}

// filled returns a source with the suite's pattern, or a destination full of
// 0xA5. Like the peers' buffers it starts a page, as Go's large objects do.
func filled(n int, source bool) []byte {
	b := make([]byte, n, max(n, 64<<10))
	for i := range b {
		if b[i] = 0xA5; source {
			b[i] = byte(uint32(i) * 2654435761 >> 24)
		}
	}
	return b
}
