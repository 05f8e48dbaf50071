package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/input"
	"github.com/dtio/dtio/internal/model"
)

// inputFlags say how to read a file that does not describe itself.
type inputFlags struct {
	From    formatFlag `group:"Raw files and Fortran records" placeholder:"FORMAT" values:"netcdf,hdf5,zarr,fits,npy,npz,fortran,raw,parquet,arrow,arrows" help:"Read the file as this format, such as raw or fortran, whatever its first bytes say."`
	Dtype   string     `group:"Raw files and Fortran records" placeholder:"DTYPE" values:"int8,int16,int32,int64,uint8,uint16,uint32,uint64,float16,float32,float64,complex64,complex128,bool" help:"The type of a value, as numpy names it: float32, '>f4', '<i2'."`
	Shape   shapeFlag  `group:"Raw files and Fortran records" placeholder:"N,..." help:"The lengths of the dimensions; one may be -1."`
	Order   orderFlag  `group:"Raw files and Fortran records" placeholder:"C|F" values:"C,F" help:"Which index varies fastest: the last (C, default) or the first (F)."`
	Offset  *byteCount `group:"Raw files and Fortran records" placeholder:"BYTES" help:"Bytes to skip before the values."`
	Type    string     `group:"Raw files and Fortran records" placeholder:"TYPE" help:"In place of --dtype, any datatype (see dtio type --help), or @FILE."`
	Datarep repFlag    `group:"Raw files and Fortran records" placeholder:"REP" values:"native,external32,little-endian" help:"The values' representation: native, external32 or little-endian."`

	parsedType *datatype.Type
}

// A file is an open input. Closing the dataset closes all of it.
type file struct {
	*model.Dataset
	size        int64
	isFolder    bool
	compression string
}

// inputFormats are the library's, and those that need Arrow.
var inputFormats = input.Formats.With(input.Plain(arrowio.Open), "parquet", "arrow", "arrows")

// options returns how to open each input.
func (f *inputFlags) options(c *console) (input.Options, error) {
	layout, err := f.layout(c)
	return input.Options{
		Format: string(f.From), Layout: layout, SpoolLimit: c.spoolLimit, Memory: c.memory, Stdin: c.stdin, Network: c.network(),
	}, err
}

func (f *inputFlags) open(ctx context.Context, c *console, name string) (*file, error) {
	options, err := f.options(c)
	if err != nil {
		return nil, err
	}
	return c.open(ctx, name, options)
}

// open is safe for concurrent use.
func (c *console) open(ctx context.Context, name string, options input.Options) (*file, error) {
	if err := c.checkInput(name); err != nil {
		return nil, err
	}
	in, err := input.Open(ctx, name, options)
	if err != nil {
		return nil, err
	}
	if in.Note != "" {
		c.note(in.Note)
	}
	dataset, err := inputFormats.Parse(ctx, in)
	if err != nil {
		return nil, err
	}
	return &file{dataset, in.Size, in.Reader == nil, in.Compression}, nil
}

// layout returns what the flags say of bare values, or nil.
func (f *inputFlags) layout(c *console) (opts []raw.Option, err error) {
	if f.Type != "" && f.parsedType == nil {
		f.parsedType, err = c.parseType(f.Type)
		if err != nil {
			return nil, err
		}
	}
	add := func(given bool, opt raw.Option) {
		if given {
			opts = append(opts, opt)
		}
	}
	add(f.Dtype != "", raw.WithDType(f.Dtype))
	add(f.Shape != nil, raw.WithShape(f.Shape...))
	add(f.Order.given, raw.WithOrder(f.Order.order))
	add(f.Type != "", raw.WithType(f.parsedType))
	add(f.Datarep.given, raw.WithRep(f.Datarep.rep))
	if f.Offset != nil {
		opts = append(opts, raw.WithOffset(int64(*f.Offset)))
	}
	return opts, nil
}

// A formatFlag names the format of an input, also by its usual extension.
type formatFlag string

func (f *formatFlag) UnmarshalText(text []byte) error {
	format := inputFormats.Named(strings.ToLower(string(text)))
	if format == nil || format.Open == nil {
		return fmt.Errorf("expected one of %s but got %q", strings.Join(inputFormats.Names(), ", "), text)
	}
	*f = formatFlag(format.Name)
	return nil
}

// A shapeFlag is a list of lengths, also as numpy prints it or as 180x360.
type shapeFlag []int64

func (f *shapeFlag) UnmarshalText(text []byte) error {
	*f = shapeFlag{}
	list := strings.TrimSuffix(strings.Trim(string(text), "()[] "), ",")
	if list == "" {
		return nil
	}
	for word := range strings.SplitSeq(strings.ReplaceAll(list, "x", ","), ",") {
		n, err := strconv.ParseInt(strings.TrimSpace(word), 10, 64)
		if err != nil || n < -1 {
			return fmt.Errorf("expected lengths such as 180,360 or -1,3 but got %q", text)
		}
		*f = append(*f, n)
	}
	return nil
}

type orderFlag struct {
	order datatype.Order
	given bool
}

func (f *orderFlag) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "c":
		*f = orderFlag{datatype.OrderC, true}
	case "f", "fortran":
		*f = orderFlag{datatype.OrderFortran, true}
	default:
		return fmt.Errorf("expected C or F but got %q", text)
	}
	return nil
}
