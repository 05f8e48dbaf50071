package model

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// pickWhole resolves a term in whole numbers on 64-bit integers. Those are often
// identifiers, whose neighbours a float64 cannot tell apart. It reports false
// for any other term or coordinate.
func (r *ruler) pickWhole(ctx context.Context, term string) (p pick, ok bool, err error) {
	switch {
	case r.typ.Kind != Number || r.isLongitude():
	case r.typ.Number == datatype.Int64:
		return pickExactly(ctx, r, term, func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) })
	case r.typ.Number == datatype.Uint64:
		return pickExactly(ctx, r, term, func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) })
	}
	return pick{}, false, nil
}

func pickExactly[T int64 | uint64](ctx context.Context, r *ruler, term string, parse func(string) (T, error)) (p pick, ok bool, err error) {
	from, to, isRange := strings.Cut(term, ":")
	var ends [2]T
	ends[0], ends[1] = value.Limits[T]()
	for i, text := range []string{from, to} {
		if text = strings.TrimSpace(text); text != "" {
			if ends[i], err = parse(text); err != nil {
				return pick{}, false, nil //nolint:nilerr // it may be a fraction
			}
		}
	}
	if !isRange {
		p, err = nearestWhole(ctx, r, term, ends[0])
		return p, true, err
	}
	lo, hi := min(ends[0], ends[1]), max(ends[0], ends[1])
	err = eachWhole(ctx, r.array, func(position int64, x T) {
		if x >= lo && x <= hi && len(p.runs) <= maxRuns {
			p.runs = grid.AppendIndex(p.runs, position)
		}
	})
	return p, true, err
}

func nearestWhole[T int64 | uint64](ctx context.Context, r *ruler, term string, want T) (pick, error) {
	if rough, _ := r.parse(term); !r.covers(rough) {
		return pick{}, r.refuse(term, "is out of range")
	}
	distance := func(x T) uint64 { return uint64(max(x, want) - min(x, want)) }
	var best T
	p := pick{single: true}
	err := eachWhole(ctx, r.array, func(position int64, x T) {
		if p.runs == nil || distance(x) < distance(best) {
			best, p.runs = x, append(p.runs[:0], grid.Range(position, 1))
		}
	})
	if best != want {
		p.note = fmt.Sprint("took the nearest, ", best)
	}
	return p, err
}

func eachWhole[T int64 | uint64](ctx context.Context, a *Array, visit func(position int64, x T)) error {
	return a.Scan(ctx, func(first int64, v *Values) {
		for i, x := range rawbytes.As[T](v.Data) {
			if !v.IsNull(i) {
				visit(first+int64(i), x)
			}
		}
	})
}
