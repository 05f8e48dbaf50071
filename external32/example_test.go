package external32_test

import (
	"encoding/binary"
	"fmt"

	"github.com/dtio/dtio/external32"
)

func ExampleAppend() {
	fmt.Printf("%x\n", external32.Append(nil, []float32{1, -2}))
	// Output: 3f800000c0000000
}

func ExampleCodec_Encode() {
	native := binary.NativeEndian.AppendUint64(nil, 1<<40)
	fmt.Println(external32.Long.Encode(make([]byte, 4), native))
	// Output: element 0 (long 1099511627776) is out of range for external32, where it would overflow
}
