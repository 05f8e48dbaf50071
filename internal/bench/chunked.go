package main

import (
	"context"
	"encoding/binary"

	"github.com/dtio/dtio"
)

// timeChunked times all that a program does to read one slice of a file.
func timeChunked(j job) (float64, []byte, error) {
	n := 1
	for _, length := range j.Shape {
		n *= length
	}
	values := make([]float32, n)
	nanoseconds, err := measure(func(calls int) error {
		for range calls {
			if err := openAndRead(j, values); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	result, err := binary.Append(nil, binary.LittleEndian, values)
	return nanoseconds, result, err
}

func openAndRead(j job, values []float32) error {
	ds, err := dtio.Open(j.File)
	if err != nil {
		return err
	}
	defer ds.Close()
	whole, err := ds.Array(j.Var)
	if err != nil {
		return err
	}
	slice, err := whole.Slice(j.Slice)
	if err != nil {
		return err
	}
	return dtio.ReadInto(context.Background(), slice, values)
}
