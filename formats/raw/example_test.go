package raw_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/raw"
)

// A grid of big-endian integers in Fortran order, after a header of four bytes.
func ExampleOpen() {
	ctx := context.Background()
	file := strings.NewReader("GRID\x00\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06")
	ds, err := raw.Open(ctx, "grid.bin", file, file.Size(),
		raw.WithDType(">i2"), raw.WithShape(2, -1), raw.WithOrder(datatype.OrderFortran), raw.WithOffset(4))
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	grid, err := ds.Array("data")
	if err != nil {
		log.Fatal(err)
	}
	values, err := dtio.Read[int16](ctx, grid)
	fmt.Println(grid.Shape(), values, err)
	// Output: [2 3] [1 3 5 2 4 6] <nil>
}
