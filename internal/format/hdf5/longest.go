package hdf5

import (
	"slices"

	"github.com/dtio/dtio/internal/format/h5"
)

// unlimitedLength returns the length of the NetCDF dimension that a scale stands
// for, which is that of its longest variable. Other scales that are at hand,
// among which may be nils, only shorten the search.
func (d *dataset) unlimitedLength(others []*dataset) (int64, error) {
	return d.file.lengths.get(d.Address, func() (int64, error) {
		longest := int64(0)
		if !d.isBare {
			longest = d.space.Shape[0]
		}
		// A scale lists its variables, unless its writer chose not to. It never lists
		// one that is itself a scale, which only a search of its group finds.
		listed, err := d.longestListed()
		if unlessFaultOfFile(err) != nil {
			return 0, err
		}
		if err != nil || listed < 0 {
			return d.longestBelow(longest, true, nil)
		}
		longest = max(longest, listed)
		few, err := d.parent.HasFewLinks(fewLinks)
		if !few {
			return longest, unlessFaultOfFile(err)
		}
		// What any scale lists is no scale. Its header may be a round trip away.
		ordinary := map[h5.Address]bool{}
		for _, other := range others {
			if other != nil {
				uses, _ := other.uses() // a damaged list only makes the search longer
				for _, u := range uses {
					ordinary[u.dataset] = true
				}
			}
		}
		return d.longestBelow(longest, false, ordinary)
	})
}

// A use is an axis to which a scale is attached.
type use struct {
	dataset h5.Address
	axis    uint64
}

// uses returns those in a scale's REFERENCE_LIST.
func (d *dataset) uses() ([]use, error) {
	v, err := valueOf(d.attrs, attrReferenceList)
	if err != nil || v.Type == nil || len(v.Type.Members) != 2 {
		return nil, err
	}
	target, axis := v.Type.Members[0], v.Type.Members[1]
	if !target.Type.ToObject || !isInteger(axis.Type) || !isNumber(axis.Type) {
		return nil, nil
	}
	return collect(v, func(b []byte) use {
		return use{d.file.Target(b[target.Offset:]), integerAt(axis.Type, b[axis.Offset:])}
	}), nil
}

// longestListed returns the greatest length among a scale's uses, or -1 if it lists none.
func (d *dataset) longestListed() (int64, error) {
	uses, err := d.uses()
	if err != nil {
		return -1, err
	}
	lengths := make([]int64, len(uses))
	err = d.file.each(len(uses), func(i int) error {
		o, err := d.file.Object(uses[i].dataset)
		if err != nil {
			return err
		}
		space, err := o.Space()
		if err == nil && uses[i].axis < uint64(len(space.Shape)) {
			lengths[i] = space.Shape[uses[i].axis]
		}
		return err
	})
	return slices.Max(append(lengths, -1)), err
}

// longestBelow returns the greater of a length and those of a scale's variables
// in its own group and, if deep, in all below that.
func (d *dataset) longestBelow(longest int64, deep bool, skipped map[h5.Address]bool) (int64, error) {
	seen := map[h5.Address]bool{d.parent.Address: true}
	for groups := []*place{d.parent}; len(groups) > 0; groups = groups[1:] {
		members, err := groups[0].members(skipped)
		if err != nil {
			return 0, err
		}
		for _, m := range members {
			if m.IsGroup() && deep && !seen[m.Address] {
				groups, seen[m.Address] = append(groups, m), true
			}
			if m.IsDataset() {
				longest, err = d.longestAxis(m, longest)
			}
			if unlessFaultOfFile(err) != nil {
				return 0, err
			}
		}
	}
	return longest, nil
}

// longestAxis returns the greater of a length and those of p's axes along a scale's dimension.
func (d *dataset) longestAxis(p *place, longest int64) (int64, error) {
	space, err := p.Space()
	if err != nil {
		return longest, err
	}
	for axis, n := range space.Shape {
		if n <= longest || space.Max[axis] != h5.Unlimited {
			continue
		}
		other, err := p.dataset()
		if err != nil || other.isBare {
			return longest, err
		}
		scales, err := other.scales(true)
		if err != nil {
			return longest, err
		}
		if scales[axis] != nil && scales[axis].Address == d.Address {
			longest = n
		}
	}
	return longest, nil
}
