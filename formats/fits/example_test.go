package fits_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats/fits"
	"github.com/dtio/dtio/formats/raw"
)

// A camera's unsigned pixels become a FITS image, which stores them with an offset.
func Example() {
	ctx := context.Background()
	frame, err := raw.Open(ctx, "frame.bin", strings.NewReader("\x00\x00\xff\xff"), 4, raw.WithDType("<u2"), raw.WithShape(1, 2))
	if err != nil {
		log.Fatal(err)
	}
	table, err := frame.Select(ctx)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := fits.Write(ctx, &file, table); err != nil {
		log.Fatal(err)
	}

	ds, err := fits.Open(ctx, "frame.fits", bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	image, err := ds.Array("0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dtio.Read[uint16](ctx, image))
	fmt.Println(dtio.Read[int16](ctx, image.Raw()))
	// Output:
	// [0 65535] <nil>
	// [-32768 32767] <nil>
}
