package main

import (
	"context"
	"fmt"
	"os"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/cli/convert"
	"github.com/dtio/dtio/internal/cli/output"
)

type convertCommand struct {
	Files        []string `arg:"" name:"in... out" help:"The inputs, which may be URLs or patterns such as 'sst_*.nc', and last the output. A - is standard input or output."`
	To           string   `placeholder:"FORMAT" values:"parquet,arrow,arrows,csv,npy,nc,zarr,fits,bin" help:"The output's format, if not its extension: parquet, arrow, arrows, csv, npy, nc, zarr, fits or bin."`
	Compression  string   `placeholder:"CODEC" values:"zstd,snappy,gzip,brotli,lz4,blosc,none" help:"For Parquet: zstd (default), snappy, gzip, brotli or none. For Arrow: none (default), zstd or lz4. For Zarr: blosc (default), zstd, gzip or none."`
	Force        bool     `short:"f" help:"Replace the output if it exists."`
	DropNull     bool     `help:"Leave out rows where every value is missing."`
	SourceColumn string   `placeholder:"NAME" help:"Add a column of this name that gives each row's input file."`
	Part         string   `placeholder:"I/N" values:"auto" help:"Write only share I of N, from 0, of the rows, as OUT/part-0000I.EXT. With auto, srun or mpiexec gives I and N."`
	Verbatim     bool     `help:"In CSV, leave text as it is even if a spreadsheet would run it as a formula."`
	ToRep        repFlag  `placeholder:"REP" values:"native,external32,little-endian" help:"For bin: the representation, if not little-endian."`
	selectionFlags
	zarrFlags
}

func (convertCommand) Help() string {
	return `The output's extension picks its format: .parquet .arrow .arrows .csv .npy .nc .zarr .fits .bin, with .gz or .zst after it to compress the whole file. It appears whole or not at all. A table gets the rows of several inputs in name order, and arrays are joined in the order of their coordinate.

Examples:

	dtio convert sst.nc tropics.parquet --var sst --sel lat=-15:15 --drop-null
	dtio convert 'sst_*.nc' all.parquet --var sst --source-column file
	dtio convert 'sst_*.nc' climate.nc --var sst --mean time --by month
	dtio convert sst.nc parts.parquet --part 0/8
	dtio convert maps.nc series.zarr --chunks time=-1,lat=32,lon=32
	dtio convert catalogue.fits - --to csv --columns ra,dec,mag
	dtio convert run.dat grid.npy --var record2 --dtype f8 --shape 15,10 --order F`
}

func (cmd *convertCommand) Run(ctx context.Context, c *console) error {
	if len(cmd.Files) < 2 {
		return usagef("expected an input and an output, as in: dtio convert %s out.parquet", cmd.Files[0])
	}
	out := cmd.Files[len(cmd.Files)-1]
	if cmd.Part != "" {
		out = blob.WithoutTrailingSeparators(out) // it names a folder
	}
	format, err := convert.ChooseFormat(out, cmd.To, cmd.Compression)
	if err != nil {
		return usageError{err}
	}
	walk, err := cmd.walk(ctx, c, cmd.Files[:len(cmd.Files)-1])
	if err != nil {
		return err
	}
	inputs := walk.Inputs.Names
	if err := cmd.check(format); err != nil {
		return usageError{err}
	}
	job := convert.Job{
		Format: format, Walk: walk, TableOptions: cmd.tableOptions(), Rep: datatype.LittleEndian,
		Progress: c.progress("converting"),
	}
	if cmd.ToRep.given {
		job.Rep = cmd.ToRep.rep
	}
	if format.Name == "zarr" {
		return cmd.writeStore(ctx, job, c.target(out, cmd.Force, append(typeFiles(cmd.Type), inputs...)...))
	}
	write := func(path string) error {
		target := c.target(path, cmd.Force, append(typeFiles(cmd.Type), inputs...)...)
		target.Text = format.IsText()
		return target.Write(ctx, func(f *output.File) error { return job.Write(ctx, f) })
	}
	if cmd.Part == "" {
		return write(out)
	}
	if out == "-" {
		return usagef("--part writes into a folder, not to standard output: name one, such as out.%s", format.Name)
	}
	job.Part, err = convert.ParsePart(cmd.Part, os.Getenv)
	if err != nil {
		return usageError{err}
	}
	return convert.PartFolder{Path: out, Format: format, Part: job.Part, Force: cmd.Force}.Write(inputs, write)
}

// check refuses flags that the format would otherwise ignore.
func (cmd *convertCommand) check(format convert.Format) error {
	const tables = "parquet, arrow, arrows or csv"
	switch {
	case cmd.ToRep.given && format.Name != "bin":
		return fmt.Errorf("--to-rep is for bin: the byte order of a .%s file is fixed", format.Name)
	case cmd.Verbatim && format.Name != "csv":
		return fmt.Errorf("--verbatim is for csv: a .%s file holds text as it is anyway", format.Name)
	case cmd.zarrFlag() != "" && format.Name != "zarr":
		return fmt.Errorf("%s is for zarr, not %s", cmd.zarrFlag(), format.Name)
	case format.IsTable():
		return nil
	case cmd.Times != "utc" && (format.IsGridded() || format.Name == "bin"):
		return fmt.Errorf("--times is for %s: a .%s file holds times as numbers", tables, format.Name)
	case cmd.DropNull:
		return fmt.Errorf("--drop-null needs rows, and so %s: a .%s file keeps the array's shape", tables, format.Name)
	case cmd.Part != "":
		return fmt.Errorf("--part needs rows, and so %s, not %s", tables, format.Name)
	case cmd.SourceColumn != "":
		return fmt.Errorf("--source-column needs rows, and so %s, not %s", tables, format.Name)
	}
	return nil
}

func (cmd *convertCommand) tableOptions() (opts []arrowio.Option) {
	if cmd.DropNull {
		opts = append(opts, arrowio.WithDropNull())
	}
	if cmd.SourceColumn != "" {
		opts = append(opts, arrowio.WithSourceColumn(cmd.SourceColumn))
	}
	if cmd.Verbatim {
		opts = append(opts, arrowio.WithVerbatimText())
	}
	return opts
}
