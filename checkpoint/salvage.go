package checkpoint

import (
	"context"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/format/checksums"
)

// Salvage is [Load] for a damaged checkpoint. It fills the items whose values are
// all sound, and leaves the others as they are. lost holds the names of those
// others, each with its first damage, and is the same on every rank.
//
// Damage to an item is no error here, so the caller must look at lost. It is an
// error if the header is damaged, or if the file is cut short before its table of
// checksums, because no value can then be verified.
func Salvage(ctx context.Context, path string, items []Item, opts ...Option) (lost map[string]*DamageError, err error) {
	f, err := open(ctx, path, newConfig(opts), checksums.OpenDamaged)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	wants, err := f.findAll(ctx, items)
	if err != nil {
		return nil, err
	}
	var regions []int
	for _, w := range wants {
		regions = append(regions, w.regions...)
	}
	flaws, err := f.findFlaws(ctx, regions)
	if err != nil {
		return nil, err
	}
	lost = map[string]*DamageError{}
	for _, w := range wants {
		first := slices.IndexFunc(w.regions, func(region int) bool { return flaws[region] != nil })
		if first >= 0 {
			lost[w.name], w.skipped = damageIn(f.path, flaws[w.regions[first]]), true
		}
	}
	if err := f.fill(ctx, wants); err != nil {
		return nil, err
	}
	return lost, nil
}

// flaws holds the first damage in each damaged region, by the region's index.
type flaws map[int]*checksums.DamageError

func (f flaws) add(region int, d *checksums.DamageError) {
	if f[region] == nil || d.Start < f[region].Start {
		f[region] = d
	}
}

// findFlaws is collective. The ranks share out the chunks of the regions.
func (f *File) findFlaws(ctx context.Context, regions []int) (flaws, error) {
	own := flaws{}
	var mu sync.Mutex
	var err error
	for _, index := range regions {
		region := f.layout.Regions[index]
		err = f.checkShare(ctx, region.FirstSum, ceilDiv(region.Size, f.layout.Chunk), func(damage []*checksums.DamageError) {
			mu.Lock()
			defer mu.Unlock()
			own.add(index, damage[0])
		})
		if err != nil {
			break
		}
	}
	return decide(ctx, f.comm, own, err, func(all []flaws) ([]flaws, error) {
		for _, theirs := range all[1:] {
			for region, d := range theirs {
				all[0].add(region, d)
			}
		}
		return all[:1], nil
	})
}
