package comm_test

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/comm"
)

// Every rank sends a greeting to rank 0.
func ExampleRun() {
	err := comm.Run(context.Background(), 3, func(ctx context.Context, c comm.Comm) error {
		send, recv := make([][]byte, c.Size()), make([][]byte, c.Size())
		send[0] = fmt.Appendf(nil, "hello from %d", c.Rank())
		if err := c.Exchange(ctx, send, recv); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Printf("%q\n", recv)
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// ["hello from 0" "hello from 1" "hello from 2"]
	// <nil>
}
