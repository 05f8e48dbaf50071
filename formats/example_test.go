package formats_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"time"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleDataset() {
	ds := must(dtio.Open("../testdata/sst.nc"))
	defer ds.Close()
	fmt.Println(ds.Format(), ds.Attrs()[0].Value)
	for _, name := range ds.Names() {
		a := must(ds.Array(name))
		fmt.Println(a.Name(), a.Dims(), a.Shape(), a.Raw().Type(), "as", a.Type())
	}
	// Output:
	// netcdf Synthetic sea surface temperature
	// lat [lat] [90] float32 as float32
	// lon [lon] [180] float32 as float32
	// time [time] [4] float32 as timestamp[us]
	// sst [time lat lon] [4 90 180] int16 as float32
}

func ExampleArray_Sel() {
	ctx := context.Background()
	ds := must(dtio.Open("../testdata/sst.nc"))
	defer ds.Close()
	sst := must(ds.Array("sst"))
	strip := must(sst.Sel(ctx, "time=2020-01-15,lat=-30.4,lon=-4:4"))

	fmt.Println(strip.Shape(), strip.Notes())
	fmt.Println(must(dtio.Read[float32](ctx, must(strip.Coordinate("lon")))))
	fmt.Println(must(dtio.Read[time.Time](ctx, must(strip.Coordinate("time")))))
	// Output:
	// [5] [lat=-30.4: took the nearest, -31]
	// [356 358 0 2 4]
	// [2020-01-15 00:00:00 +0000 UTC]
}

func ExampleArray_Column() {
	ctx := context.Background()
	ds := must(dtio.Open("../testdata/catalogue.fits"))
	defer ds.Close()
	stars := must(must(ds.Array("STARS")).Slice(":2"))

	fmt.Println(stars.Columns())
	fmt.Printf("%q\n", must(dtio.Read[string](ctx, must(stars.Column("name")))))
	flux := must(stars.Column("flux"))
	fmt.Println(flux.Shape(), flux.Len(), flux.Units())
	// Output:
	// [id name ra dec mag parallax flux]
	// ["SYN 0001" "SYN 0002"]
	// [2 3] 6 uJy
}

func ExampleArray_WithoutAttrs() {
	ctx := context.Background()
	ds := must(dtio.Open("../testdata/sst.nc"))
	defer ds.Close()
	land := must(must(ds.Array("sst")).Slice("0,0,0"))

	fmt.Println(must(dtio.Read[float32](ctx, land)))
	fmt.Println(must(dtio.Read[float32](ctx, land.WithoutAttrs("_FillValue"))))
	fmt.Println(must(dtio.Read[int16](ctx, land.Raw())))
	// Output:
	// [NaN]
	// [-9.99]
	// [-999]
}

func ExampleDataset_Select() {
	ctx := context.Background()
	ds := must(dtio.Open("../testdata/sst.nc"))
	defer ds.Close()
	table := must(ds.Select(ctx, formats.WithSlice("time=0"), formats.WithSel("lat=-15:15")))
	fmt.Println(table.Columns(), table.Rows())
	// Output: [time lat lon sst] 2880
}

func ExampleWriteBin() {
	ctx := context.Background()
	ds := must(dtio.Open("../testdata/catalogue.fits"))
	defer ds.Close()
	table := must(ds.Select(ctx, formats.WithColumns("name", "id"), formats.WithSlice(":2")))

	var out bytes.Buffer
	if err := formats.WriteBin(ctx, &out, table, datatype.External32); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", out.Bytes())
	// Output: "SYN 0001\x00\x00\x00\x01SYN 0002\x00\x00\x00\x02"
}
