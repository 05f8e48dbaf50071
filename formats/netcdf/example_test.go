package netcdf_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/netcdf"
)

// A region of a file becomes a file of its own, still packed.
func Example() {
	ctx := context.Background()
	ds, err := dtio.Open("../../testdata/sst.nc")
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	tropics, err := ds.Select(ctx, formats.WithVars("sst"), formats.WithSel("lat=-15:15,lon=-10:10"))
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := netcdf.Write(ctx, &file, tropics); err != nil {
		log.Fatal(err)
	}

	region, err := netcdf.Open(ctx, "tropics.nc", bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	sst, err := region.Array("sst")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(region.Names(), sst.Shape(), sst.Raw().Type())
	// Output: [time lat lon sst] [4 16 11] int16
}
