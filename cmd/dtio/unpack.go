package main

import "context"

type unpackCommand struct {
	repackFlags
	Force bool `short:"f" help:"Write to standard output even if it is a terminal. A file never needs this."`
}

func (unpackCommand) Help() string {
	return `The input holds the values side by side, and the output is laid out by the type, as a buffer is for MPI_Unpack. In an existing file only the type's own bytes change. A new file has zeros between them.

Examples:

	dtio unpack column.bin grid.bin --type 'vector(180,1,360,float32)' --offset 40
	dtio unpack portable.bin structs.bin --type 'record{id: int32, x: float64}' --from external32`
}

func (cmd *unpackCommand) Run(ctx context.Context, c *console) error {
	job, err := cmd.job(c, "unpacking")
	if err != nil {
		return err
	}
	job.LayoutRep, job.StreamRep = cmd.To.rep, cmd.From.rep
	return job.Unpack(ctx, cmd.In, c.target(cmd.Out, cmd.Force, cmd.inputs()...))
}
