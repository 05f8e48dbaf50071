// Package model is the working side of package formats: what parsers describe,
// and what writers and the command consume.
//
// A parser fills a [Header] with a [Variable] for each array, which says where
// the values lie and what they mean, and makes a [Dataset] of it. An [Array] is
// a variable with some of its indices chosen. A [Table] lines up arrays that
// share their dimensions, beside their coordinates, as [Column]s.
//
// Reading has two steps. Package storage has the engine copy the stored values of
// the chosen indices, and package value then decodes them. A loop over batches
// reads through a [Scan]. A [Computation] works out values from those of other arrays.
//
// The exported types of package formats are defined as this package's Dataset,
// Array and Table, so these three must have no exported fields.
package model
