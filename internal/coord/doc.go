// Package coord turns a selection by coordinate, such as "lat=-15:15" or
// "time=2001-02-30", into positions along dimensions. It sees a coordinate only
// as a stream of decoded values, and knows nothing of files or arrays.
//
// [Choose] serves a coordinate of one dimension. [Box] and [NearestPlace] serve
// those of several, such as the longitudes and latitudes of a curvilinear grid.
package coord
