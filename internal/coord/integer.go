package coord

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

func (s *axisSummary) isInteger() bool { return value.IsInteger(s.Type.Number) }

// chooseInteger resolves a term in whole numbers on 64-bit integers. Those are
// often identifiers, whose neighbours a float64 cannot tell apart. It reports
// false for any other term or coordinate.
func (s *axisSummary) chooseInteger(ctx context.Context, text string) (p Pick, ok bool, err error) {
	switch {
	case s.Type.Kind != value.Number || s.isLongitude():
	case s.Type.Number == datatype.Int64:
		return chooseExactly(ctx, s, text, func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) })
	case s.Type.Number == datatype.Uint64:
		return chooseExactly(ctx, s, text, func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) })
	}
	return Pick{}, false, nil
}

func chooseExactly[T int64 | uint64](ctx context.Context, s *axisSummary, text string, parse func(string) (T, error)) (p Pick, ok bool, err error) {
	from, to, isRange := strings.Cut(text, ":")
	var ends [2]T
	ends[0], ends[1] = value.Limits[T]()
	for i, end := range []string{strings.TrimSpace(from), strings.TrimSpace(to)} {
		if end == "" {
			continue
		}
		ends[i], err = parse(end)
		if err != nil {
			return Pick{}, false, nil //nolint:nilerr // it may be a fraction or a date
		}
	}
	if !isRange {
		p, err = nearestInteger(ctx, s, text, ends[0])
		return p, true, err
	}
	lo, hi := min(ends[0], ends[1]), max(ends[0], ends[1])
	err = eachInteger(ctx, s.Coordinate, func(position int64, x T) {
		if x >= lo && x <= hi {
			p.Runs = grid.AppendIndex(p.Runs, position)
		}
	})
	return p, true, err
}

func nearestInteger[T int64 | uint64](ctx context.Context, s *axisSummary, text string, want T) (Pick, error) {
	if rough, _ := s.parseValue(text); !s.covers(rough) {
		return Pick{}, s.outOfRange(text)
	}
	distance := func(x T) uint64 { return uint64(max(x, want) - min(x, want)) }
	var (
		best        T
		at, matches int64
	)
	err := eachInteger(ctx, s.Coordinate, func(position int64, x T) {
		if matches == 0 || distance(x) < distance(best) {
			best, at, matches = x, position, 0
		}
		if x == best {
			matches++
		}
	})
	p, taken := single(at), ""
	if best != want {
		taken = fmt.Sprint(best)
	}
	p.Note = noteOnValue(taken, matches)
	return p, err
}

func eachInteger[T int64 | uint64](ctx context.Context, c Coordinate, visit func(position int64, x T)) error {
	return c.Scan(ctx, func(first int64, v *value.Values) {
		for i, x := range rawbytes.As[T](v.Data) {
			if !v.IsNull(i) {
				visit(first+int64(i), x)
			}
		}
	})
}
