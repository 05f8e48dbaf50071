package npy_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/npy"
	"github.com/dtio/dtio/formats/raw"
)

// Every other column of a grid becomes a .npy file, which is then opened.
func Example() {
	ctx := context.Background()
	grid, err := raw.Open(ctx, "grid.bin", bytes.NewReader(make([]byte, 96)), 96, raw.WithDType(">f4"), raw.WithShape(4, 6))
	if err != nil {
		log.Fatal(err)
	}
	table, err := grid.Select(ctx, formats.WithSlice(":,::2"))
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := npy.Write(ctx, &file, table); err != nil {
		log.Fatal(err)
	}

	ds, err := npy.Open(ctx, "part.npy", bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	part, err := ds.Array("data")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(part.Type(), part.Shape())
	// Output: float32 [4 3]
}
