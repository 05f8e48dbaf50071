// Package storage says where the elements of an array lie, and has the engine
// copy them from there. It knows neither what they mean nor any file format.
package storage
