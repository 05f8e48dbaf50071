package fortran_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"log"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats/fortran"
	"github.com/dtio/dtio/formats/raw"
)

// A program wrote a grid's size, and then the grid at two steps.
func ExampleOpen() {
	data, err := binary.Append(nil, binary.BigEndian, []int32{
		4, 3, 4,
		12, 10, 11, 12, 12,
		12, 20, 21, 22, 12,
	})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	ds, err := fortran.Open(ctx, "fort.10", bytes.NewReader(data), int64(len(data)), raw.WithDType("int32"))
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	steps, err := ds.Array("record1:")
	if err != nil {
		log.Fatal(err)
	}
	values, err := dtio.Read[int32](ctx, steps)
	fmt.Println(ds.Names(), steps.Shape(), values, err)
	// Output: [record0 record1:3] [2 3] [10 11 12 20 21 22] <nil>
}
