package mmapio_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/dtio/dtio/mmapio"
)

// Write a file that appears whole or not at all, and read it into two pieces.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "greeting")

	out, err := mmapio.Replace(path)
	if err != nil {
		log.Fatal(err)
	}
	defer out.Close() // removes the new file unless it was committed
	fmt.Fprint(out, "hello, world")
	if err := out.Commit(); err != nil {
		log.Fatal(err)
	}

	in, err := mmapio.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	pieces := [][]byte{make([]byte, 7), make([]byte, 5)}
	n, err := in.ReadVectors(pieces, 0)
	fmt.Printf("%q %d %v\n", pieces, n, err)
	// Output: ["hello, " "world"] 12 <nil>
}
