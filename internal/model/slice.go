package model

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
)

// sliceAxes applies a slice, as numpy writes it or by name, to the axes that
// are not dropped.
func sliceAxes(axes []axis, text string) ([]axis, error) {
	dims := keptDims(axes)
	texts, err := assignTerms(dims, text)
	if err != nil {
		return nil, err
	}
	terms := make([]Term, len(dims))
	for i, d := range dims {
		if terms[i], err = parseTerm(texts[i], d); err != nil {
			return nil, err
		}
	}
	return pickAxes(axes, terms)
}

// A Term is what a slice says of one dimension: an index, or start:stop:step with
// nil for what is left out.
type Term struct {
	Start, Stop, Step *int64
	Single            bool // Start is an index

	text string // as the user wrote it, if it was text
}

// Pick chooses indices by a term for each of the first of Dims.
func (a *Array) Pick(terms []Term) (*Array, error) {
	if dims := a.Dims(); len(terms) > len(dims) {
		return nil, a.Fail(errkind.ErrSelection, "there are too many indices: %d, for %d dimensions %s", len(terms), len(dims), describeDims(dims))
	}
	axes, err := pickAxes(a.axes, terms)
	if err != nil {
		return nil, a.wrap(err)
	}
	return a.with(func(s *selection) { s.axes = axes }), nil
}

func pickAxes(axes []axis, terms []Term) (picked []axis, err error) {
	picked = slices.Clone(axes)
	for i, x := range axes {
		if x.dropped || len(terms) == 0 {
			continue
		}
		if picked[i], err = terms[0].apply(x); err != nil {
			return nil, err
		}
		terms = terms[1:]
	}
	return picked, nil
}

// SplitTerms cuts a list at its commas. Like Python, it allows brackets around
// the list and a comma after it.
func SplitTerms(text string) []string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	terms := strings.Split(text, ",")
	for i, term := range terms {
		terms[i] = strings.TrimSpace(term)
	}
	if last := len(terms) - 1; terms[last] == "" {
		return terms[:last]
	}
	return terms
}

// assignTerms returns one term of a slice for each dimension.
func assignTerms(dims []Dim, text string) ([]string, error) {
	given := SplitTerms(text)
	terms := slices.Repeat([]string{":"}, len(dims))
	if strings.Contains(text, "=") {
		return terms, assignNamed(terms, dims, given)
	}
	head, tail := given, []string(nil)
	if i := slices.Index(given, "..."); i >= 0 {
		head, tail = given[:i], given[i+1:]
	}
	if slices.Contains(tail, "...") {
		return nil, errkind.Errorf(errkind.ErrSelection, `slice %q has "..." more than once`, text)
	}
	if n := len(head) + len(tail); n > len(dims) {
		return nil, errkind.Errorf(errkind.ErrSelection, "slice %q has too many indices: %d, for %d dimensions %s",
			text, n, len(dims), describeDims(dims))
	}
	copy(terms, head)
	copy(terms[len(terms)-len(tail):], tail)
	return terms, nil
}

func assignNamed(terms []string, dims []Dim, given []string) error {
	seen := map[string]bool{}
	for _, item := range given {
		name, term, ok := cutName(item)
		if !ok {
			return errkind.Errorf(errkind.ErrSelection, "%q names no dimension: name all of a slice's terms or none; the dimensions are %s",
				item, describeDims(dims))
		}
		if seen[name] {
			return errkind.Errorf(errkind.ErrSelection, "dimension %q is sliced twice", name)
		}
		for i, d := range dims {
			if d.Name == name {
				terms[i], seen[name] = term, true
			}
		}
		if !seen[name] {
			return errkind.Errorf(errkind.ErrSelection, "there is no dimension %q to slice; the dimensions are %s", name, describeDims(dims))
		}
	}
	return nil
}

// cutName splits "name=term".
func cutName(item string) (name, term string, ok bool) {
	name, term, ok = strings.Cut(item, "=")
	return strings.TrimSpace(name), strings.TrimSpace(term), ok
}

// parseTerm reads an index or start:stop:step.
func parseTerm(text string, d Dim) (Term, error) {
	parts := strings.Split(text, ":")
	var numbers [3]*int64
	for i, part := range parts {
		part = strings.TrimSpace(part)
		if part == "" && len(parts) > 1 && i < len(numbers) {
			continue
		}
		// A number beyond int64 arrives clamped, which is what a bound needs.
		n, err := strconv.ParseInt(part, 10, 64)
		if errors.Is(err, strconv.ErrSyntax) || i >= len(numbers) {
			return Term{}, errkind.WithHint(errkind.Errorf(errkind.ErrSelection, "%q for dimension %q of length %d is neither an index nor start:stop:step "+
				"in whole numbers", text, d.Name, d.Len), "sel", "selects by coordinate")
		}
		numbers[i] = &n
	}
	return Term{Start: numbers[0], Stop: numbers[1], Step: numbers[2], Single: len(parts) == 1, text: text}, nil
}

func (t Term) apply(x axis) (axis, error) {
	if t.Single {
		return t.applyIndex(x)
	}
	step := int64(1)
	if t.Step != nil {
		step = max(*t.Step, -math.MaxInt64)
	}
	if step == 0 {
		return x, errkind.Errorf(errkind.ErrSelection, "%q for dimension %q has a step of zero", cmp.Or(t.text, "::0"), x.dim.Name)
	}
	return x.pick(sliceRun(t.Start, t.Stop, step, x.N)), nil
}

func (t Term) applyIndex(x axis) (axis, error) {
	index := *t.Start
	if index < -x.N || index >= x.N {
		return x, errkind.Errorf(errkind.ErrSelection, "index %s is out of range for dimension %q of length %d",
			cmp.Or(t.text, strconv.FormatInt(index, 10)), x.dim.Name, x.N)
	}
	if index < 0 {
		index += x.N
	}
	x = x.pick(grid.Range(index, 1))
	x.dropped = true
	return x, nil
}

// sliceRun resolves bounds, nil where left out, by Python's rules.
func sliceRun(start, stop *int64, step, length int64) grid.Run {
	lo, hi := int64(0), length
	from, to := lo, hi
	if step < 0 {
		lo, hi = -1, length-1
		from, to = hi, lo
	}
	clamp := func(bound *int64, absent int64) int64 {
		switch {
		case bound == nil:
			return absent
		case *bound < 0:
			return max(*bound+length, lo)
		}
		return min(*bound, hi)
	}
	from, to = clamp(start, from), clamp(stop, to)
	switch {
	case step > 0 && from < to:
		return grid.Run{Start: from, Step: step, N: (to-from-1)/step + 1}
	case step < 0 && from > to:
		return grid.Run{Start: from, Step: step, N: (from-to-1)/-step + 1}
	}
	return grid.Run{}
}
