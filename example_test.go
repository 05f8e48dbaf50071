package dtio_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
)

func Example() {
	ds, err := dtio.Open("testdata/sst.nc")
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	sst, err := ds.Array("sst")
	if err != nil {
		log.Fatal(err)
	}
	box, err := sst.Slice("0,45,100:105")
	if err != nil {
		log.Fatal(err)
	}
	values, err := dtio.Read[float32](context.Background(), box)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v of %v: %.2f %s\n", box.Shape(), sst.Shape(), values, box.Units())
	// Output:
	// [5] of [4 90 180]: [28.74 28.66 28.57 28.49 28.40] degree_C
}

// A Fortran file says where its records lie, and options say what is in them.
func ExampleOpen_fortran() {
	ds, err := dtio.Open("testdata/run.dat", dtio.WithDType("f8"), dtio.WithShape(16, 10), dtio.WithOrder(datatype.OrderFortran))
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	u, err := ds.Array("record1")
	if err != nil {
		log.Fatal(err)
	}
	if u, err = u.Slice("5:8,4"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(dtio.Read[float64](context.Background(), u))
	// Output: [77.88 100 77.88] <nil>
}

// One buffer serves every time step.
func ExampleReadInto() {
	ds, err := dtio.Open("testdata/sst.nc")
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	sst, err := ds.Array("sst")
	if err != nil {
		log.Fatal(err)
	}
	grid := make([]float32, 90*180)
	for step := range 2 {
		plane, err := sst.Slice(fmt.Sprint(step))
		if err == nil {
			err = dtio.ReadInto(context.Background(), plane, grid)
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("sea %.2f, land %v\n", grid[60*180+100], grid[0])
	}
	// Output:
	// sea 18.42, land NaN
	// sea 19.41, land NaN
}

func ExampleFormatError() {
	page := strings.NewReader("<!DOCTYPE html><title>Sign in</title>")
	_, err := dtio.OpenReader(context.Background(), "sst.nc", page, page.Size())
	if refusal, ok := errors.AsType[*dtio.FormatError](err); ok {
		fmt.Println(refusal.Format)
	}
	// Output: html
}
