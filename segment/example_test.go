package segment_test

import (
	"fmt"
	"log"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// Pack the middle column of a 3×3 matrix for another machine.
func ExamplePack() {
	src := must(segment.BufferOf([]int16{1, 2, 3, 4, 5, 6, 7, 8, 9}))
	src.Type, src.Count = must(datatype.Parse("subarray([3,3],[3,1],[0,1],c,int16)")), 1

	stream := make([]byte, 6)
	must(segment.Pack(stream, src, 0, datatype.External32))
	fmt.Printf("% x\n", stream)
	// Output: 00 02 00 05 00 08
}

// A transpose is a copy into columns.
func ExampleCopy() {
	transposed := make([]float32, 6)
	src, dst := must(segment.BufferOf([]float32{1, 2, 3, 4, 5, 6})), must(segment.BufferOf(transposed))
	dst.Type, dst.Count = must(datatype.Parse("resized(vector(3,1,2,float32),0,4)")), 2

	if err := segment.Copy(dst, src); err != nil {
		log.Fatal(err)
	}
	fmt.Println(transposed)
	// Output: [1 4 2 5 3 6]
}

// Two items of a vector touch, so their four blocks are three pieces.
func ExampleBuffer_AllVectors() {
	b := segment.Buffer{Origin: 100, Type: must(datatype.Parse("vector(2,1,3,int32)")), Count: 2}
	for v := range must(b.AllVectors(0, 16)) {
		fmt.Println(v.Offset, v.Length)
	}
	// Output:
	// 100 4
	// 112 8
	// 128 4
}
