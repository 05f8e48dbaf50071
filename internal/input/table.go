package input

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
)

// A Format is one row of a [Table].
type Format struct {
	Name    string
	Aliases []string
	// Title names the format in the list of those that an unknown file is not.
	Title string

	// A file is of this format if it has any Magic and Confirm, unless nil,
	// agrees. Guess is asked only if no row's Magic fits.
	Magic   []Magic
	Confirm func(*File) bool
	Guess   func(*File) bool

	// Folders says that Open also takes a File that has a Store and no Reader.
	Folders bool
	// TakesLayout says that the user may describe the values.
	TakesLayout bool
	// Open parses an input, which is closed with the dataset. Without it the
	// format is refused, and Refusal says what the file is and the way out.
	Open    Opener
	Refusal string
}

// An Opener parses an input.
type Opener func(context.Context, *File) (*formats.Dataset, error)

// Plain returns the Opener of a format that needs only the input's bytes.
func Plain(open func(ctx context.Context, name string, r io.ReaderAt, size int64) (*formats.Dataset, error)) Opener {
	return func(ctx context.Context, f *File) (*formats.Dataset, error) {
		return open(ctx, f.Name, f.Reader, f.Size)
	}
}

// A Table is the formats that a program knows.
type Table []Format

// With returns a copy of the table in which the named formats have an opener.
func (t Table) With(open Opener, names ...string) Table {
	t = slices.Clone(t)
	for _, name := range names {
		t.Named(name).Open = open
	}
	return t
}

// Named returns the format of a name or an alias, or nil.
func (t Table) Named(name string) *Format {
	return t.first(func(f *Format) bool { return f.Name == name || slices.Contains(f.Aliases, name) })
}

func (t Table) first(fits func(*Format) bool) *Format {
	for i := range t {
		if fits(&t[i]) {
			return &t[i]
		}
	}
	return nil
}

// Names returns the names of the formats that can be opened.
func (t Table) Names() (names []string) {
	for _, f := range t {
		if f.Open != nil {
			names = append(names, f.Name)
		}
	}
	return names
}

// A Refusal reports a file whose format is recognised and not read.
type Refusal struct {
	Name   string // of the file
	Format *Format
}

func (r *Refusal) Error() string { return r.Name + ": " + r.Format.Refusal }
func (r *Refusal) Unwrap() error { return errkind.ErrUnsupported }

// Parse returns the dataset in f. It hands f to the dataset, or else closes it.
func (t Table) Parse(ctx context.Context, f *File) (*model.Dataset, error) {
	opened, err := t.parse(ctx, f)
	failure := f.fetchFailure()
	if failure != nil && err == nil {
		opened.Close()
	}
	if err := cmp.Or(failure, err); err != nil {
		f.Close()
		return nil, err
	}
	dataset := (*model.Dataset)(opened)
	dataset.OnClose(f)
	dataset.Watch(f.Unchanged)
	dataset.LimitSpool(f.SpoolLimit)
	dataset.LimitMemory(f.Memory)
	return dataset, nil
}

func (t Table) parse(ctx context.Context, f *File) (*formats.Dataset, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	format, err := t.choose(f)
	switch {
	case err != nil:
		return nil, err
	case f.Reader == nil && !format.Folders:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s: is a directory, not a file in the format %s", f.Name, format.Name)
	case f.Layout != nil && !format.TakesLayout:
		err := errkind.Errorf(errkind.ErrSelection, "%s: a file in the format %s describes its own values, so it takes no "+
			"type, shape, order, offset or representation", f.Name, format.Name)
		return nil, errkind.WithHint(err, "from raw", "reads its bare bytes")
	}
	return format.Open(ctx, f)
}

// choose returns the format that the options name, or else the one that f has.
func (t Table) choose(f *File) (*Format, error) {
	if f.Format != "" {
		if format := t.Named(f.Format); format != nil && format.Open != nil {
			return format, nil
		}
		return nil, errkind.Errorf(errkind.ErrSelection, "%q is not one of the formats %s", f.Format, joinWords(t.Names(), "and"))
	}
	switch format := t.Detect(f); {
	case format != nil && format.Open == nil:
		return nil, &Refusal{f.Name, format}
	case format != nil:
		return format, nil
	case f.Reader == nil:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s: is a directory", f.Name)
	case f.Layout != nil:
		return t.Named("raw"), nil
	}
	var titles []string
	for _, format := range t {
		if format.Title != "" {
			titles = append(titles, format.Title)
		}
	}
	err := errkind.Errorf(errkind.ErrSelection, "%s: the format is not recognised as %s%s; if its %d bytes are bare values, describe them by a dtype and a shape",
		f.Name, joinWords(titles, "or"), resemblance(f.Start), f.Size)
	return nil, errkind.WithHint(err, "dtype '>f4' --shape 180,360", "is an example")
}

func joinWords(words []string, conjunction string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
