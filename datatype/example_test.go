package datatype_test

import (
	"fmt"
	"log"

	"github.com/dtio/dtio/datatype"
)

func ExampleVector() {
	column, err := datatype.Vector(4, 1, 5, datatype.Float64) // of a 4×5 matrix
	if err != nil {
		log.Fatal(err)
	}
	_, extent := column.Extent()
	fmt.Println(column, column.Size(), extent)
	// Output: vector(4,1,5,float64) 32 128
}

func ExampleParse() {
	_, err := datatype.Parse("vector(4,1,5,double)")
	fmt.Println(err)
	// Output: line 1, column 14: expected a type, such as float64, found "double"
}

func ExampleOf() {
	type Particle struct {
		ID  int16
		Pos [3]float32
	}
	t, err := datatype.Of[Particle]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t)
	fmt.Println(t.Bounds(datatype.Native).Extent, t.Bounds(datatype.External32).Extent)
	// Output:
	// record{ID: int16, Pos: contiguous(3,float32)}
	// 16 14
}
