// Package model is the working side of package formats: what parsers describe,
// and what writers and the command consume.
//
// A parser fills a [Header] with a [Variable] for each array, which says where
// the values lie and what they mean, and makes a [Dataset] of it. An [Array] is
// a variable with some of its indices chosen. A [Table] lines up arrays that
// share their dimensions, beside their coordinates, as [Column]s.
//
// Reading has two steps. A layout turns the chosen indices into a datatype and
// a view, through which the engine copies the stored values; then a codec
// decodes them into [Values].
//
// The exported types of package formats are defined as this package's Dataset,
// Array and Table, so these three must have no exported fields.
package model
