package main

import (
	"cmp"
	"context"

	"github.com/dtio/dtio/internal/cli/repack"
)

// repackFlags are those that pack and unpack share.
type repackFlags struct {
	In     string    `arg:"" help:"The input file or URL, or - for standard input."`
	Out    string    `arg:"" help:"The output, or - for standard output."`
	Type   string    `required:"" placeholder:"TYPE" help:"The layout of one item (see dtio type --help), or @FILE."`
	Count  *int64    `placeholder:"N" help:"Number of items (default: as many as the input holds)."`
	Offset byteCount `placeholder:"BYTES" help:"Position of displacement 0 in the laid-out file."`
	From   repFlag   `placeholder:"REP" values:"native,external32,little-endian" help:"The input's representation: native (default), external32 or little-endian."`
	To     repFlag   `placeholder:"REP" values:"native,external32,little-endian" help:"The output's representation."`
}

func (f *repackFlags) job(c *console, label string) (repack.Job, error) {
	job := repack.Job{Count: repack.All, Offset: int64(f.Offset), SpoolLimit: c.spoolLimit, Progress: c.progress(label), Note: c.note, Network: c.network()}
	if f.Count != nil {
		job.Count = *f.Count
		if job.Count < 0 {
			return job, usagef("--count must not be negative: leave it out to take every item")
		}
	}
	if f.Type == "@-" && f.In == "-" {
		return job, usagef("standard input cannot hold both the type and the values")
	}
	var err error
	job.Type, err = c.parseType(f.Type)
	return job, cmp.Or(err, c.checkInput(f.In))
}

// inputs returns the files that the output must not replace.
func (f *repackFlags) inputs() []string { return append(typeFiles(f.Type), f.In) }

type packCommand struct {
	repackFlags
	Force bool `short:"f" help:"Replace the output if it exists."`
}

func (packCommand) Help() string {
	return `The input is laid out by the type, as a buffer is for MPI_Pack. The output holds the values side by side.

Examples:

	dtio pack grid.bin column.bin --type 'vector(180,1,360,float32)' --count 1 --offset 40
	dtio pack structs.bin portable.bin --type 'record{id: int32, x: float64}' --to external32
	dtio pack - - --type float64 --from external32 < big-endian.bin > native.bin`
}

func (cmd *packCommand) Run(ctx context.Context, c *console) error {
	job, err := cmd.job(c, "packing")
	if err != nil {
		return err
	}
	job.LayoutRep, job.StreamRep = cmd.From.rep, cmd.To.rep
	return job.Pack(ctx, cmd.In, c.target(cmd.Out, cmd.Force, cmd.inputs()...))
}
