package checkpoint_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx, path := context.Background(), filepath.Join(dir, "run.nc")

	u, dt, step := []float64{1, 2, 3}, 0.5, 200
	state := []checkpoint.Item{
		checkpoint.Slice("u", &u),
		checkpoint.Scalar("dt", &dt),
		checkpoint.Attr("step", &step),
	}
	check(checkpoint.Save(ctx, path, state))

	u, dt, step = nil, 0, 0
	check(checkpoint.Load(ctx, path, state))
	fmt.Println(u, dt, step)
	// Output: [1 2 3] 0.5 200
}

// Two ranks save their halves of a line, without the ghost cell at each end.
func ExampleWithMemory() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx, path := context.Background(), filepath.Join(dir, "run.nc")

	interior, err := datatype.Subarray([]int64{5}, []int64{3}, []int64{1}, datatype.OrderC, datatype.Int32)
	check(err)
	check(comm.Run(ctx, 2, func(ctx context.Context, c comm.Comm) error {
		first := int32(3 * c.Rank())
		u := []int32{-1, first, first + 1, first + 2, -1}
		item := checkpoint.Slice("u", &u, checkpoint.WithShape(6),
			checkpoint.WithBox([]int64{int64(first)}, []int64{3}), checkpoint.WithMemory(interior))
		return checkpoint.Save(ctx, path, []checkpoint.Item{item}, checkpoint.WithComm(c))
	}))

	var whole []int32
	check(checkpoint.Load(ctx, path, []checkpoint.Item{checkpoint.Slice("u", &whole)}))
	fmt.Println(whole)
	// Output: [0 1 2 3 4 5]
}

// Three ranks save one, two and three particles, and a reader takes one field.
func ExampleWithRows() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx, path := context.Background(), filepath.Join(dir, "run.nc")

	type particle struct {
		Position [3]float64
		Owner    int
	}
	check(comm.Run(ctx, 3, func(ctx context.Context, c comm.Comm) error {
		mine := make([]particle, c.Rank()+1)
		for i := range mine {
			mine[i].Owner = c.Rank()
		}
		item := checkpoint.Slice("particles", &mine, checkpoint.WithRows())
		return checkpoint.Save(ctx, path, []checkpoint.Item{item}, checkpoint.WithComm(c))
	}))

	f, err := checkpoint.Open(ctx, path)
	check(err)
	defer f.Close()
	var owners []int
	check(f.Load(ctx, []checkpoint.Item{checkpoint.Slice("particles.Owner", &owners)}))
	fmt.Println(f.Variables())
	fmt.Println(owners)
	// Output:
	// ["particles.Position" float64[6 3] "particles.Owner" int64[6]]
	// [0 1 1 2 2 2]
}

// A run carries on from where the last one stopped, and saves in the background.
func ExampleSeries() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx := context.Background()

	run := func(until int64) {
		x := 1.0
		state := []checkpoint.Item{checkpoint.Scalar("x", &x)}
		series, err := checkpoint.NewSeries(dir, "growth")
		check(err)
		found, err := series.Load(ctx, state)
		if !errors.Is(err, checkpoint.ErrNoCheckpoint) {
			check(err)
		}
		for step := found.Step + 1; step <= until; step++ {
			x *= 2
			check(series.Start(ctx, step, state))
		}
		check(series.Wait())
		fmt.Printf("steps %d to %d: x = %v\n", found.Step+1, until, x)
	}
	run(3)
	run(5)
	// Output:
	// steps 1 to 3: x = 8
	// steps 4 to 5: x = 32
}

func ExampleVerify() {
	report, err := checkpoint.Verify(context.Background(), "../testdata/checkpoint-v1.nc")
	check(err)
	fmt.Printf("version %d, %d variables\n", report.Version, report.Variables)
	// Output: version 1, 10 variables
}
