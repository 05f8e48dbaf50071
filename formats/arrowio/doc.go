// Package arrowio carries selections to the tools of analytics, and back. It is
// the only package of dtio that links Apache Arrow.
//
// A [formats.Table] has a row for each element of the selected variables: first
// a column for each dimension, then those that a coordinates attribute names,
// then the values. Missing values are nulls, and attributes become the metadata
// of the fields and the schema.
//
//	table, err := ds.Select(ctx, formats.WithVars("sst"))
//	err = arrowio.Write(ctx, file, arrowio.Parquet, table)
//
// [Write] makes a Parquet, Arrow IPC or CSV file of one table, and a [Writer] of
// several. [NewRecordReader] hands the rows to a program as Arrow records. All
// three work in batches, so a table may be larger than memory.
//
// [Open] goes the other way: it presents a Parquet or Arrow IPC file as a
// dataset, which can be sliced, read and written like any other.
//
// # Types
//
// Integers, float32, float64, bool and strings keep their types. Times are
// timestamps in UTC. A float16 becomes the equal float32, a complex number a
// struct of real and imag, and a cell of several values a fixed-size list, one
// level for each of its dimensions. Every field is nullable.
package arrowio
