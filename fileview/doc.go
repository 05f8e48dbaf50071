// Package fileview reads and writes files through datatypes, as MPI-IO does.
//
// A [View] picks bytes out of a file. From the displacement on, the file is
// tiled with copies of the filetype, and only the data of those copies is seen:
//
//	file   | header | x . . x . . | x . . x . . | x . . x
//	         disp     filetype      filetype      ...
//	view              0     1       2     3       4     5
//
// Positions in a view count etypes (above, one x each). The representation says
// how the file stores values; they are converted as they are copied. The memory
// side of a call is a [segment.Buffer] with a datatype of its own, so one call
// can gather from the file, swap bytes, and scatter into an array with ghost
// cells.
//
// [View.ReadAt] and [View.WriteAt] are independent calls. A planner picks a
// [Strategy] for each. [View.ReadAll] and [View.WriteAll] are their collective
// forms, in which the ranks of a [comm.Comm] pool small interleaved pieces into
// large ones. A [Cursor] makes a view an [io.ReadWriteSeeker].
//
// [New] lays a view over any storage. For the rest of MPI-IO, the ranks [Open] a
// [File] together. It has a pointer that they share, ordered and nonblocking
// calls, and an atomic mode.
package fileview
