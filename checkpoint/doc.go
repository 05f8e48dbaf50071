// Package checkpoint saves the state of a program in one portable file, and
// loads it again with the same bits: on any machine, and on any number of ranks.
//
// A program describes its state once, as a list of items that point at its
// variables, and gives that list to [Save] and [Load]:
//
//	state := []checkpoint.Item{
//		checkpoint.Slice("u", &u),
//		checkpoint.Scalar("dt", &dt),
//		checkpoint.Attr("step", &step),
//	}
//	err := checkpoint.Save(ctx, "run.nc", state)
//
// The file appears whole or not at all, and every byte of it is under a
// checksum that loading verifies. It is a NetCDF file (CDF-5), so ncdump and
// xarray open it too.
//
// # Ranks
//
// With [WithComm], every call is collective: all ranks make it with the same
// items in the same order, and all return the same error. Each rank says which
// part of a variable it holds, by [WithBox], [WithDarray] or [WithRows]. A
// variable without one of these is whole on every rank. [WithMemory] says where
// the part lies in memory, so that ghost cells are skipped without a copy.
//
// # Long runs
//
// A [Series] numbers checkpoints by step, keeps the newest few, and finds the
// newest that is sound. [Start] saves in the background. [Open] lists what a
// file holds, and [Verify] checks all of it. [Optional] marks an item that older
// files lack, and [Salvage] loads what is still sound in a damaged file.
package checkpoint
