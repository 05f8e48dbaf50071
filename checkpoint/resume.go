package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dtio/dtio/internal/format/checksums"
)

// Load is [Load] from the checkpoint that Latest finds. If there is none, the items
// keep their values.
//
// To keep that promise, Load verifies a variable before it overwrites the caller's
// values with it, and so reads it twice. It reads a variable once if it loads it
// into an empty slice, or under [WithOnePass].
func (s *Series) Load(ctx context.Context, items []Item) (Found, error) {
	members, err := s.members(ctx)
	if err != nil {
		return Found{}, err
	}
	if len(members) > 0 {
		newest := members[0]
		path := filepath.Join(s.dir, newest.Name)
		// Whatever has gone wrong, the search below meets it again and reports it.
		if s.loadIfSound(ctx, path, items) == nil {
			delete(s.passedOver, newest.Name)
			return Found{Path: path, Step: newest.Step}, nil
		}
	}
	found, err := s.newestSound(ctx, members)
	if err == nil {
		err = Load(ctx, found.Path, items, WithComm(s.comm))
	}
	return found, err
}

// loadIfSound is collective, and fails unless all the file's values verify.
func (s *Series) loadIfSound(ctx context.Context, path string, items []Item) error {
	f, err := open(ctx, path, config{comm: s.comm}, checksums.Open)
	if err != nil {
		return err
	}
	defer f.Close()
	wants, err := f.findAll(ctx, items)
	if err != nil {
		return err
	}
	later, err := f.verifiedByLoading(ctx, wants, s.onePass)
	if err != nil {
		return err
	}
	var first []int
	for region := range f.layout.Regions {
		if !later[region] {
			first = append(first, region)
		}
	}
	found, err := f.findFlaws(ctx, first)
	if err != nil || len(found) > 0 {
		return cmp.Or(err, ErrDamaged)
	}
	var unverified, verified []*want
	var restores []func()
	for _, w := range wants {
		if slices.ContainsFunc(w.regions, func(region int) bool { return later[region] }) {
			unverified = append(unverified, w)
		} else {
			verified = append(verified, w)
		}
		if w.remember != nil {
			restores = append(restores, w.remember())
		}
	}
	// Values that must be kept are overwritten only once the whole file has proved sound.
	err = f.fill(ctx, unverified)
	if err == nil {
		err = f.fill(ctx, verified)
	}
	if err != nil {
		for _, restore := range restores {
			restore()
		}
	}
	return err
}

// A claim is what a rank tells rank 0 about an item that a series loads.
type claim struct {
	Spread     string // its kind, and the arguments of a darray
	Box        box
	Expendable bool // the values in the rank's memory need not survive a failure
}

// verifiedByLoading is collective. It marks the regions that need no check before
// they are loaded: the ranks read all their chunks, and a failure spoils no values
// that must be kept.
func (f *File) verifiedByLoading(ctx context.Context, wants []*want, onePass bool) ([]bool, error) {
	own := make([]claim, len(wants))
	for i, w := range wants {
		// An older checkpoint may lack an optional item, and so leave it spoilt.
		expendable := len(w.regions) > 0 && (w.elements == 0 || onePass && !w.optional)
		own[i] = claim{fmt.Sprint(w.spread.kind, w.spread.darray), w.spread.box, expendable}
	}
	return decide(ctx, f.comm, own, nil, func(all [][]claim) ([][]bool, error) {
		later, kept := make([]bool, len(f.layout.Regions)), map[int]bool{}
		claims := make([]claim, len(all))
		for i, w := range wants {
			for rank := range all {
				claims[rank] = all[rank][i]
			}
			expendable := !slices.ContainsFunc(claims, func(c claim) bool { return !c.Expendable })
			covered := expendable && w.isCoveredBy(claims)
			for _, region := range w.regions {
				kept[region] = kept[region] || !expendable
				later[region] = (later[region] || covered) && !kept[region]
			}
		}
		return [][]bool{later}, nil
	})
}

// isCoveredBy reports whether the ranks are sure to read every element between them.
func (w *want) isCoveredBy(claims []claim) bool {
	boxes := make([]box, len(claims))
	for rank, c := range claims {
		if c.Spread != claims[0].Spread {
			return false
		}
		boxes[rank] = c.Box
	}
	return w.spread.kind != spreadBox || checkTiling(boxes, w.shape) == nil
}
