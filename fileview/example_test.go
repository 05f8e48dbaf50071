package fileview_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Read the middle column of a matrix of big-endian int16, after a header.
func Example() {
	file := bytes.NewReader([]byte{
		'H', 'D', 'R',
		0, 1, 0, 2, 0, 3,
		0, 4, 0, 5, 0, 6,
		0, 7, 0, 8, 0, 9,
	})
	column := must(datatype.Parse("subarray([3,3],[3,1],[0,1],c,int16)"))
	view := must(fileview.New(file, 3, datatype.Int16, column, datatype.External32))

	values := make([]int16, 4)
	n, err := view.ReadAt(context.Background(), must(segment.BufferOf(values)), 0)
	fmt.Println(values[:n/2], err)
	// Output: [2 5 8] EOF
}

func ExampleView_Cursor() {
	everyOther := must(datatype.Resized(datatype.Byte, 0, 2))
	view := must(fileview.New(strings.NewReader("v.i.e.w.s"), 0, datatype.Byte, everyOther, datatype.Native))
	must(io.Copy(os.Stdout, view.Cursor(context.Background())))
	// Output: views
}

func ExampleWithReport() {
	file := bytes.NewReader(make([]byte, 1<<20))
	for _, text := range []string{"vector(10,1,2,int64)", "vector(10,1,10000,int64)"} {
		view := must(fileview.New(file, 0, datatype.Int64, must(datatype.Parse(text)), datatype.Native,
			fileview.WithReport(func(r fileview.Report) { fmt.Printf("%+v\n", r) })))
		must(view.ReadAt(context.Background(), must(segment.BufferOf(make([]int64, 10))), 0))
	}
	// Output:
	// {Strategy:sieved Calls:1 Bytes:152}
	// {Strategy:vectored Calls:10 Bytes:80}
}

// Three ranks each write every third byte of one file.
func ExampleView_WriteAll() {
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	file := must(mmapio.Open(filepath.Join(dir, "woven"), mmapio.WithCreate()))
	defer file.Close()

	err := comm.Run(context.Background(), 3, func(ctx context.Context, c comm.Comm) error {
		everyThird := must(datatype.Resized(datatype.Uint8, 0, 3))
		view := must(fileview.New(file, int64(c.Rank()), datatype.Uint8, everyThird, datatype.Native))
		mine := bytes.Repeat([]byte{"abc"[c.Rank()]}, 4)
		_, err := view.WriteAll(ctx, c, must(segment.BufferOf(mine)), 0)
		return err
	})
	fmt.Println(string(must(os.ReadFile(file.Name()))), err)
	// Output: abcabcabcabc <nil>
}
