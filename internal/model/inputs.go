package model

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob"
)

// Inputs are files that are to be one dataset.
type Inputs struct {
	// Names are in the order of the join, unless that is the coordinate's.
	Names []string
	// Open is called from several goroutines at once, and again for an input that has been closed.
	Open func(ctx context.Context, name string) (*Dataset, error)
	// Dim is the dimension to join them along, or "" for the usual one.
	Dim  string
	Sort Sort
	// Shared, unless nil, is where several joins of the inputs keep what they share.
	Shared *atomic.Value
}

// A Sort is the order of joined inputs.
type Sort string

// The orders. The usual one is the coordinate's if there is one, and else the names'.
const (
	SortUsual      Sort = ""
	SortName       Sort = "name"
	SortGiven      Sort = "given"
	SortCoordinate Sort = "coordinate"
)

// AsksForJoin reports whether the user has said how to join the inputs.
func (in Inputs) AsksForJoin() bool { return in.Dim != "" || in.Sort != SortUsual }

// IsRemote reports whether any input lies across a network.
func (in Inputs) IsRemote() bool { return slices.ContainsFunc(in.Names, blob.IsURL) }

// AtOnce returns how many inputs to open side by side. It looks at every name.
func (in Inputs) AtOnce() int {
	const most = 16
	if in.IsRemote() {
		return most
	}
	return min(runtime.GOMAXPROCS(0), most)
}

// StandingFor returns a dataset of many inputs, which d describes and which closes it.
func (d *Dataset) StandingFor(inputs Inputs) *Dataset {
	many := *d
	inputs.Shared, many.header.Inputs = new(atomic.Value), &inputs
	return &many
}
