package model

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// sliceAxes applies a slice, as numpy writes it or by name, to the axes that
// are not dropped.
func sliceAxes(axes []axis, text string) ([]axis, error) {
	terms, err := assignTerms(keptDims(axes), text)
	if err != nil {
		return nil, err
	}
	axes = slices.Clone(axes)
	for i, x := range axes {
		if x.dropped {
			continue
		}
		if axes[i], err = sliceAxis(x, terms[0]); err != nil {
			return nil, err
		}
		terms = terms[1:]
	}
	return axes, nil
}

// splitTerms cuts a list at its commas. Like Python, it allows brackets around
// the list and a comma after it.
func splitTerms(text string) []string {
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
	given := splitTerms(text)
	terms := slices.Repeat([]string{":"}, len(dims))
	if strings.Contains(text, "=") {
		return terms, assignNamed(terms, dims, given)
	}
	head, tail := given, []string(nil)
	if i := slices.Index(given, "..."); i >= 0 {
		head, tail = given[:i], given[i+1:]
	}
	if slices.Contains(tail, "...") {
		return nil, Errorf(ErrSelection, `slice %q has "..." more than once`, text)
	}
	if n := len(head) + len(tail); n > len(dims) {
		return nil, Errorf(ErrSelection, "slice %q has too many indices: %d, for %d dimensions %s",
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
			return Errorf(ErrSelection, "%q names no dimension: name all of a slice's terms or none; the dimensions are %s",
				item, describeDims(dims))
		}
		if seen[name] {
			return Errorf(ErrSelection, "dimension %q is sliced twice", name)
		}
		for i, d := range dims {
			if d.Name == name {
				terms[i], seen[name] = term, true
			}
		}
		if !seen[name] {
			return Errorf(ErrSelection, "there is no dimension %q to slice; the dimensions are %s", name, describeDims(dims))
		}
	}
	return nil
}

// cutName splits "name=term".
func cutName(item string) (name, term string, ok bool) {
	name, term, ok = strings.Cut(item, "=")
	return strings.TrimSpace(name), strings.TrimSpace(term), ok
}

// sliceAxis applies an index or start:stop:step.
func sliceAxis(x axis, term string) (axis, error) {
	parts := strings.Split(term, ":")
	var numbers [3]*int64
	for i, part := range parts {
		if part = strings.TrimSpace(part); part == "" && len(parts) > 1 && i < len(numbers) {
			continue
		}
		// A number beyond int64 arrives clamped, which is what a bound needs.
		n, err := strconv.ParseInt(part, 10, 64)
		if errors.Is(err, strconv.ErrSyntax) || i >= len(numbers) {
			return x, Errorf(ErrSelection, "%q for dimension %q of length %d is neither an index nor start:stop:step "+
				"in whole numbers (--sel selects by coordinate)", term, x.dim.Name, x.n)
		}
		numbers[i] = &n
	}
	if len(parts) == 1 {
		return indexAxis(x, *numbers[0], term)
	}
	step := int64(1)
	if numbers[2] != nil {
		step = max(*numbers[2], -math.MaxInt64)
	}
	if step == 0 {
		return x, Errorf(ErrSelection, "%q for dimension %q has a step of zero", term, x.dim.Name)
	}
	return x.pick(sliceRun(numbers[0], numbers[1], step, x.n)), nil
}

func indexAxis(x axis, index int64, term string) (axis, error) {
	if index < -x.n || index >= x.n {
		return x, Errorf(ErrSelection, "index %s is out of range for dimension %q of length %d", term, x.dim.Name, x.n)
	}
	if index < 0 {
		index += x.n
	}
	x = x.pick(run{index, 1, 1})
	x.dropped = true
	return x, nil
}

// sliceRun resolves bounds, nil where left out, by Python's rules.
func sliceRun(start, stop *int64, step, length int64) run {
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
		return run{from, step, (to-from-1)/step + 1}
	case step < 0 && from > to:
		return run{from, step, (from-to-1)/-step + 1}
	}
	return run{}
}
