package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/internal/input"
	"github.com/dtio/dtio/internal/model"
)

// inputFlags say how to read a file that does not describe itself.
type inputFlags struct {
	From    formatFlag `group:"Raw files and Fortran records" placeholder:"FORMAT" values:"netcdf,fits,npy,npz,fortran,raw,parquet,arrow,arrows" help:"Read the file as this format, such as raw or fortran, whatever its first bytes say."`
	Dtype   string     `group:"Raw files and Fortran records" placeholder:"DTYPE" help:"The type of a value, as numpy names it: float32, '>f4', '<i2'."`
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
	compression string
}

func (f *inputFlags) open(ctx context.Context, c *console, name string) (*file, error) {
	opts, err := f.options(c)
	if err = cmp.Or(err, c.checkInput(name)); err != nil {
		return nil, err
	}
	format := string(f.From)
	in, err := input.Open(ctx, name, input.Options{SpoolLimit: c.spoolLimit, Stdin: c.stdin, Bare: format == "raw"})
	if err != nil {
		return nil, err
	}
	if in.Note != "" {
		c.note(in.Note)
	}
	if format == "" {
		format = input.Detect(in.Reader, in.Size)
	}
	var dataset *dtio.Dataset
	switch {
	case !slices.Contains([]string{"parquet", "arrow", "arrows"}, format):
		dataset, err = dtio.OpenReader(ctx, in.Name, in.Reader, in.Size, opts...)
	case f.describesValues():
		err = usagef("%s: a file in the format %s describes its own values, so it takes no "+
			"--dtype, --type, --shape, --order, --offset or --datarep; --from raw reads its bare bytes", in.Name, format)
	default:
		dataset, err = arrowio.Open(ctx, in.Name, in.Reader, in.Size)
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	opened := &file{(*model.Dataset)(dataset), in.Size, in.Compression}
	opened.OnClose(in)
	return opened, nil
}

func (f *inputFlags) describesValues() bool {
	return f.Dtype != "" || f.Type != "" || f.Shape != nil || f.Order.given || f.Offset != nil || f.Datarep.given
}

func (f *inputFlags) options(c *console) (opts []dtio.Option, err error) {
	if f.Type != "" && f.parsedType == nil {
		if f.parsedType, err = c.parseType(f.Type); err != nil {
			return nil, err
		}
	}
	add := func(given bool, opt dtio.Option) {
		if given {
			opts = append(opts, opt)
		}
	}
	add(c.spoolLimit != 0, dtio.WithSpoolLimit(c.spoolLimit))
	add(f.From != "", dtio.WithFormat(string(f.From)))
	add(f.Dtype != "", dtio.WithDType(f.Dtype))
	add(f.Shape != nil, dtio.WithShape(f.Shape...))
	add(f.Order.given, dtio.WithOrder(f.Order.order))
	add(f.Type != "", dtio.WithType(f.parsedType))
	add(f.Datarep.given, dtio.WithRep(f.Datarep.rep))
	if f.Offset != nil {
		opts = append(opts, dtio.WithOffset(int64(*f.Offset)))
	}
	return opts, nil
}

// A formatFlag names the format of an input, also by its usual extension.
type formatFlag string

func (f *formatFlag) UnmarshalText(text []byte) error {
	known := []string{"netcdf", "fits", "npy", "npz", "fortran", "raw", "parquet", "arrow", "arrows"}
	name := strings.ToLower(string(text))
	if name = cmp.Or(map[string]string{"nc": "netcdf", "bin": "raw"}[name], name); !slices.Contains(known, name) {
		return fmt.Errorf("expected one of %s but got %q", strings.Join(known, ", "), text)
	}
	*f = formatFlag(name)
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
