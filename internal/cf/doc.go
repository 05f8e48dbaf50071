// Package cf applies the Climate and Forecast conventions to the attributes of
// a variable of any format: packing, missing values, times and axes.
package cf
