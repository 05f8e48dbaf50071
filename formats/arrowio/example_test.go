package arrowio_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio"
)

// A selection goes to Parquet, and one column of that file comes back.
func Example() {
	ctx := context.Background()
	ds, err := dtio.Open("../../testdata/sst.nc")
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	table, err := ds.Select(ctx, formats.WithVars("sst"), formats.WithSlice("0,20,40:43"))
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := arrowio.Write(ctx, &file, arrowio.Parquet, table); err != nil {
		log.Fatal(err)
	}

	back, err := arrowio.Open(ctx, "sst.parquet", bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	defer back.Close()
	if table, err = back.Select(ctx); err != nil {
		log.Fatal(err)
	}
	lon, err := table.Column("lon")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Columns())
	fmt.Println(dtio.Read[float64](ctx, lon))
	// Output:
	// [time lat lon sst]
	// [80 82 84] <nil>
}

// Each file is open only while its rows are written.
func ExampleWriter() {
	ctx := context.Background()
	w, err := arrowio.NewWriter(os.Stdout, arrowio.CSV, arrowio.WithSourceColumn("file"))
	if err != nil {
		log.Fatal(err)
	}
	add := func(name, slice string) error {
		ds, err := dtio.Open(name)
		if err != nil {
			return err
		}
		defer ds.Close()
		table, err := ds.Select(ctx, formats.WithVars("sst"), formats.WithSlice(slice))
		if err != nil {
			return err
		}
		return w.Append(ctx, table)
	}
	for _, slice := range []string{"0,20,40", "-1,20,40"} {
		if err := add("../../testdata/sst.nc", slice); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// time,lat,lon,sst,file
	// 2020-01-15T00:00:00Z,-49,80,9.15,../../testdata/sst.nc
	// 2020-10-15T00:00:00Z,-49,80,7.18,../../testdata/sst.nc
}

func ExampleNewRecordReader() {
	ctx := context.Background()
	ds, err := dtio.Open("../../testdata/sst.nc")
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	table, err := ds.Select(ctx, formats.WithVars("sst"))
	if err != nil {
		log.Fatal(err)
	}
	records, err := arrowio.NewRecordReader(ctx, table, arrowio.WithDropNull())
	if err != nil {
		log.Fatal(err)
	}
	defer records.Release()
	for _, field := range records.Schema().Fields() {
		fmt.Println(field.Name, field.Type)
	}
	var rows int64
	for records.Next() {
		rows += records.Record().NumRows()
	}
	fmt.Println(rows, "of", table.Rows(), "rows", records.Err())
	// Output:
	// time timestamp[us, tz=UTC]
	// lat float32
	// lon float32
	// sst float32
	// 42608 of 64800 rows <nil>
}
