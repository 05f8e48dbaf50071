// Package output opens the place that a command writes to, so that a file
// appears whole or not at all, and nothing is overwritten by a slip.
package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/mmapio"
)

// A Target names an output, and what it must not harm.
type Target struct {
	// Name is a path, or "-" for Stdout.
	Name string
	// Inputs are the paths being read, with "-" for Stdin.
	Inputs []string
	Stdin  io.Reader
	Stdout io.Writer
	// Force allows replacing a file, and binary data on a terminal.
	Force bool
	// Text says that the output is fit for a terminal.
	Text bool
}

// A File is an open output.
type File struct {
	io.Writer
	// Replacement is nil where the output is a stream: standard output, a pipe
	// or a device.
	Replacement *mmapio.Replacement
	device      *os.File
}

// create opens the target for writing from its start.
func (t Target) create() (*File, error) {
	if err := t.CheckInputs(); err != nil {
		return nil, err
	}
	info := describe(t.Name, t.Stdout)
	switch {
	case t.isStdout(info):
		if IsTerminal(t.Stdout) && !t.Text && !t.Force {
			return nil, errors.New("binary data would garble the terminal: redirect it, name a file, or give --force")
		}
		return &File{Writer: t.forStream(t.Stdout)}, nil
	case info != nil && !info.Mode().IsRegular() && !info.IsDir():
		device, err := os.OpenFile(t.Name, os.O_WRONLY, 0)
		return &File{Writer: t.forStream(device), device: device}, err
	}
	var opts []mmapio.Option
	if !t.Force {
		opts = append(opts, mmapio.WithoutOverwrite())
	}
	r, err := mmapio.Replace(t.Name, opts...)
	if err != nil {
		return nil, explainExisting(t.Name, err)
	}
	return &File{Writer: r, Replacement: r}, nil
}

// IsExistingFile reports whether the target names an ordinary file.
func (t Target) IsExistingFile() bool {
	info := describe(t.Name, t.Stdout)
	return info != nil && info.Mode().IsRegular() && !t.isStdout(info)
}

// isStdout also sees through names such as /dev/stdout.
func (t Target) isStdout(info fs.FileInfo) bool {
	return t.Name == "-" || os.SameFile(info, describe("-", t.Stdout))
}

// CheckInputs fails if the target is one of the inputs, under any name, or is a
// URL, which can only be an input.
func (t Target) CheckInputs() error {
	if blob.IsURL(t.Name) {
		return errkind.Errorf(errkind.ErrSelection, "%s: a URL can be read but not written: write a file, and upload that", blob.Redact(t.Name))
	}
	info := describe(t.Name, t.Stdout)
	for _, name := range t.Inputs {
		if os.SameFile(info, describe(name, t.Stdin)) && info.Mode().IsRegular() {
			if name == "-" {
				name = t.Name
			}
			return fmt.Errorf("%s: the input and the output are the same file: choose another output", name)
		}
	}
	return nil
}

// describe returns what is known of a path or, for "-", of the stream; else nil.
func describe(name string, stream any) fs.FileInfo {
	var info fs.FileInfo
	if name != "-" {
		info, _ = os.Stat(name)
	} else if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// IsTerminal reports whether a standard stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func explainExisting(name string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w: give --force to replace it", name, fs.ErrExist)
	}
	return err
}

// commit makes the output appear.
func (f *File) commit() error {
	switch {
	case f.Replacement != nil:
		return explainExisting(f.Replacement.Name(), f.Replacement.Commit())
	case f.device != nil:
		return f.device.Close()
	}
	return nil
}

// abort leaves no trace of a file that has not been committed.
func (f *File) abort() {
	switch {
	case f.Replacement != nil:
		_ = f.Replacement.Close() // the error that led here matters more
	case f.device != nil:
		f.device.Close()
	}
}

// Write creates the target, and commits it if write succeeds.
func (t Target) Write(ctx context.Context, write func(*File) error) error {
	f, err := t.create()
	if err != nil {
		return err
	}
	defer f.abort()
	if err := cmp.Or(write(f), ctx.Err()); err != nil {
		return err
	}
	return f.commit()
}
