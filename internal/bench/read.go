package main

import (
	"context"
	"encoding/binary"

	"github.com/dtio/dtio"
)

// timeRead times the reading of a slice of an open file into native float32s.
func timeRead(j job) (nanoseconds float64, result []byte, err error) {
	ds, err := dtio.Open(j.File)
	if err != nil {
		return 0, nil, err
	}
	defer ds.Close()
	a, err := ds.Array(j.Var)
	if err != nil {
		return 0, nil, err
	}
	if a, err = a.Slice(j.Slice); err != nil {
		return 0, nil, err
	}
	ctx, values := context.Background(), make([]float32, a.Len())
	nanoseconds, err = measure(func(n int) error {
		for range n {
			if err := dtio.ReadInto(ctx, a, values); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	result, err = binary.Append(nil, binary.LittleEndian, values)
	return nanoseconds, result, err
}
