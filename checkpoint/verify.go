package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/format/checksums"
	"github.com/dtio/dtio/internal/ranks"
)

// mostDamage bounds a Report.
const mostDamage = 100

// A Report is what [Verify] found in a checkpoint.
type Report struct {
	Version    int // of the format
	Variables  int
	Bytes      int64 // of the plain file
	Compressed bool
	Damage     []*DamageError // the first 100 damaged ranges, in order
}

// Verify reads all of a checkpoint, and returns an error unless every bit is as
// it was written. If the header and the checksums themselves are sound, it
// returns a report too.
func Verify(ctx context.Context, path string) (*Report, error) {
	f, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.verifyAll(ctx)
}

// Verify is the function [Verify] for a file that is open, such as one at a URL.
// It is not collective.
func (f *File) Verify(ctx context.Context) (*Report, error) {
	alone := *f
	alone.comm = comm.Self()
	return alone.verifyAll(ctx)
}

func (f *File) verifyAll(ctx context.Context) (*Report, error) {
	report := &Report{Version: checksums.Version, Variables: len(f.variables), Bytes: f.size, Compressed: f.unpacked != nil}
	damage, err := f.verifyShare(ctx)
	if err == nil && len(damage) == 0 && f.codec == compressed.Zstd {
		damage, err = f.verifySeal(ctx)
	}
	if err != nil {
		return report, err
	}
	report.Damage = damage[:min(len(damage), mostDamage)]
	return report, firstOf(damage)
}

// verifyValues is collective. It ignores the seal: a file whose values are all
// intact, such as one that the user has compressed, is fit to resume from.
func verifyValues(ctx context.Context, path string, c comm.Comm) error {
	f, err := open(ctx, path, config{comm: c}, checksums.Open)
	if err != nil {
		return err
	}
	defer f.Close()
	damage, err := f.verifyShare(ctx)
	return ranks.Agree(ctx, c, cmp.Or(err, firstOf(damage)))
}

func firstOf(damage []*DamageError) error {
	switch len(damage) {
	case 0:
		return nil
	case 1:
		return damage[0]
	}
	return fmt.Errorf("%w (the first of %d damaged ranges)", damage[0], len(damage))
}

// verifyShare checks this rank's share of all chunks.
func (f *File) verifyShare(ctx context.Context) (damage []*DamageError, err error) {
	var mu sync.Mutex
	err = f.checkShare(ctx, 1, f.layout.Sums-2, func(chunks []*checksums.DamageError) {
		var found []*DamageError
		for _, d := range chunks {
			found = append(found, damageIn(f.path, d))
		}
		mu.Lock()
		defer mu.Unlock()
		damage = append(damage, joinAdjacent(found)...)
	})
	return joinAdjacent(damage), err
}

// checkShare checks this rank's share of so many chunks, whose sums lie in the
// table from firstSum on. Its workers call report with the damaged ones.
func (f *File) checkShare(ctx context.Context, firstSum, chunks int64, report func([]*checksums.DamageError)) error {
	// A task is long enough that workers seldom decode the same zstd frame.
	perTask := checksums.LargestChunk / max(f.layout.Chunk, usualChunk)
	rank, size := int64(f.comm.Rank()), int64(f.comm.Size())
	first, end := firstSum+chunks*rank/size, firstSum+chunks*(rank+1)/size
	return inParallel(ctx, ceilDiv(end-first, perTask), func(task int64, scratch *[]byte) error {
		damage, err := f.verified.Check(first+task*perTask, min(first+(task+1)*perTask, end), scratch)
		if len(damage) > 0 {
			report(damage)
		}
		return inFile(f.path, err)
	})
}

func joinAdjacent(damage []*DamageError) (joined []*DamageError) {
	slices.SortFunc(damage, func(a, b *DamageError) int { return cmp.Compare(a.Start, b.Start) })
	for _, d := range damage {
		last := len(joined) - 1
		if last >= 0 && joined[last].Variable == d.Variable && joined[last].End == d.Start {
			joined[last].End = d.End
		} else {
			joined = append(joined, d)
		}
	}
	return joined
}

// verifySeal covers the bits of a compressed file that decoding does not depend on.
func (f *File) verifySeal(ctx context.Context) ([]*DamageError, error) {
	err := compressed.CheckSeal(ctx, f.stored, f.storedSize)
	cause := "it does not match its seal"
	if errors.Is(err, compressed.ErrUnsealed) {
		cause = "its seal is missing, so it was cut, changed, or compressed by another program"
	} else if !checksums.IsDamage(err) {
		return nil, err
	}
	cause += "; all values are intact, and zstd -d gives a sound checkpoint"
	return []*DamageError{damageIn(f.path, checksums.Damaged("the compressed file", 0, f.storedSize, cause))}, nil
}
