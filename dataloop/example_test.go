package dataloop_test

import (
	"fmt"
	"log"

	"github.com/dtio/dtio/dataloop"
	"github.com/dtio/dtio/datatype"
)

// A face of a grid compiles to one loop, though its type has three dimensions.
func Example() {
	face, err := datatype.Parse("subarray([10,20,30],[10,20,1],[0,0,29],c,float64)")
	if err != nil {
		log.Fatal(err)
	}
	loop := face.Loop(datatype.Native)
	fmt.Println(loop)
	fmt.Println(loop.Blocks(), loop.Ordering() == dataloop.Ascending)
	// Output:
	// 232: repeat(200, stride 240, run(1 float64))
	// 200 true
}
