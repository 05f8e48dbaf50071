package fits

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/value"
)

// A description is the cards of one system of world coordinates: the plain one, or
// one whose keywords end in a letter from A to Z. Its axes count from 1.
type description struct {
	letter string
	axes   int // the highest number that a card has
	cards  []axisCard
}

// An axisCard belongs to axis i. In a matrix j is its column, and in PV and PS the parameter.
type axisCard struct {
	value.Attr
	stem string
	i, j int
}

func (c axisCard) isMatrix() bool { return c.stem == "PC" || c.stem == "CD" }

var (
	numberedKeyword = lazyregexp.New(`^(?:(CTYPE|CUNIT|CRVAL|CRPIX|CDELT|CROTA|CNAME|CRDER|CSYER)([1-9]\d?)|(PC|CD|PV|PS)([1-9]\d?)_(\d\d?))([A-Z]?)$`)
	// draftElement is how a draft of the standard wrote PC1_2.
	draftElement = lazyregexp.New(`^(PC|CD)00([1-9])00([1-9])$`)
	// pixelDistortion matches the cards of distortions that count the original pixels.
	pixelDistortion = lazyregexp.New(`^([AB]_ORDER|AMDX1)$`)
)

func descriptionsOf(attrs value.Attrs) (all []*description) {
	for _, a := range attrs {
		match := numberedKeyword.FindStringSubmatch(draftElement.ReplaceAllString(a.Name, "${1}${2}_${3}"))
		if match == nil {
			continue
		}
		c := axisCard{Attr: a, stem: match[1] + match[3]}
		c.i, _ = strconv.Atoi(match[2] + match[4])
		c.j, _ = strconv.Atoi(match[5]) // 0 if there is none
		at := slices.IndexFunc(all, func(d *description) bool { return d.letter == match[6] })
		if at < 0 {
			at, all = len(all), append(all, &description{letter: match[6]})
		}
		d := all[at]
		if !c.isMatrix() || c.j > 0 {
			d.cards, d.axes = append(d.cards, c), max(d.axes, c.i)
		}
		if c.isMatrix() {
			d.axes = max(d.axes, c.j)
		}
	}
	return all
}

// remainingAxes returns the cards for the world coordinates that still vary only
// along evenly spaced pixels, under their axes' new numbers. It also names the
// others that vary along an axis of the output.
func remainingAxes(attrs value.Attrs, cuts []axisCut) (kept value.Attrs, lost []string) {
	isDistorted := slices.ContainsFunc(attrs, func(a value.Attr) bool { return pixelDistortion.MatchString(a.Name) })
	for _, d := range descriptionsOf(attrs) {
		remains := d.remaining(cuts, isDistorted)
		for i := 1; i <= d.axes && d.letter == ""; i++ {
			if !remains[i] && d.kind(i) != "" && (cuts == nil || i <= len(cuts) && !cuts[i-1].dropped) {
				lost = append(lost, strconv.Quote(d.kind(i)))
			}
		}
		if !slices.Contains(remains, true) {
			continue
		}
		kept = append(kept, d.renumbered(cuts, remains)...)
		keys := []string{"WCSNAME"}
		if slices.ContainsFunc(d.celestial(), func(i int) bool { return remains[i] }) {
			keys = append(keys, "LONPOLE", "LATPOLE")
		}
		for _, key := range keys {
			if a, ok := attrs.Get(key + d.letter); ok {
				kept = append(kept, a)
			}
		}
	}
	return kept, lost
}

func (d *description) find(stem string, i, j int) (axisCard, bool) {
	at := slices.IndexFunc(d.cards, func(c axisCard) bool { return c.stem == stem && c.i == i && c.j == j })
	if at < 0 {
		return axisCard{}, false
	}
	return d.cards[at], true
}

func (d *description) kind(i int) string {
	c, _ := d.find("CTYPE", i, 0)
	kind, _ := c.Value.(string)
	return kind
}

func (d *description) celestial() (axes []int) {
	for i := 1; i <= d.axes; i++ {
		if wcs.IsCelestial(d.kind(i)) {
			axes = append(axes, i)
		}
	}
	return axes
}

// remaining reports, by an axis's number, whether its cards can follow the cuts.
// Axes that a matrix or the sky ties together remain only together.
func (d *description) remaining(cuts []axisCut, isDistorted bool) []bool {
	remains := make([]bool, d.axes+1)
	for i := 1; i <= min(d.axes, len(cuts)); i++ {
		// These need another HDU, or IRAF's own cards.
		needsMore := slices.ContainsFunc([]string{"-TAB", "-TNX", "-ZPX", "MULTISPE"}, func(end string) bool { return strings.HasSuffix(d.kind(i), end) })
		remains[i] = !cuts[i-1].dropped && cuts[i-1].step != 0 && !needsMore && (!isDistorted || i > 2)
	}
	ties := [][]int{d.celestial()}
	for _, c := range d.cards {
		x, _ := realOf(c.Attr)
		switch {
		case c.isMatrix() && x != 0:
			ties = append(ties, []int{c.i, c.j})
		case c.stem == "CROTA" && x != 0 && c.i <= 2 && d.axes >= 2 && ties[0] == nil:
			ties = append(ties, []int{1, 2})
		}
	}
	for changed := true; changed; {
		changed = false
		for _, tie := range ties {
			if slices.ContainsFunc(tie, func(i int) bool { return !remains[i] }) {
				for _, i := range tie {
					changed, remains[i] = changed || remains[i], false
				}
			}
		}
	}
	return remains
}

// renumbered returns the cards of the axes that remain. The output's other axes
// get the defaults spelled out, since readers expect every axis to have its cards.
func (d *description) renumbered(cuts []axisCut, remains []bool) (attrs value.Attrs) {
	numbers, count := make([]int, len(cuts)+1), 0
	for i, cut := range cuts {
		if !cut.dropped {
			count++
			numbers[i+1] = count
		}
	}
	has := map[string]bool{}
	add := func(c axisCard) {
		c.Name = fmt.Sprint(c.stem, numbers[c.i])
		if c.isMatrix() {
			c.Name += fmt.Sprint("_", numbers[c.j])
		} else if len(c.stem) == len("PV") {
			c.Name += fmt.Sprint("_", c.j)
		}
		c.Name += d.letter
		if !has[c.Name] {
			attrs, has[c.Name] = append(attrs, c.Attr), true
		}
	}
	// A matrix overrules CROTA, and must go on doing so even if none of its own elements remain.
	hasMatrix := slices.ContainsFunc(d.cards, axisCard.isMatrix)
	cards := slices.DeleteFunc(slices.Clone(d.cards), func(c axisCard) bool {
		return !remains[c.i] || c.isMatrix() && !remains[c.j] || c.stem == "CROTA" && hasMatrix
	})
	for _, c := range cards {
		add(d.following(c, cuts))
	}
	hasCD := slices.ContainsFunc(cards, func(c axisCard) bool { return c.stem == "CD" })
	for i := 1; i <= len(cuts); i++ {
		for _, c := range d.defaultCards(i, hasCD) {
			if i <= d.axes && remains[i] {
				add(d.following(d.stepOf(c), cuts))
			} else if numbers[i] > 0 {
				add(c)
			}
		}
	}
	return attrs
}

// scalesInPC reports whether the step between an axis's pixels goes into PC, and not
// into CDELT. It does on the sky, where WCSLIB applies TPV between the two.
func (d *description) scalesInPC(i int) bool {
	return wcs.IsCelestial(d.kind(i)) && slices.ContainsFunc(d.cards, func(c axisCard) bool { return c.stem == "PC" })
}

// stepOf gives a default element of the CD matrix the step that the axis had without it.
func (d *description) stepOf(c axisCard) axisCard {
	if c.stem != "CD" {
		return c
	}
	if slices.ContainsFunc(d.cards, func(other axisCard) bool { return other.stem == "CD" && other.i == c.i }) {
		c.Value = []float64{0}
	} else if step, ok := d.find("CDELT", c.i, 0); ok {
		c.Value = step.Value
	}
	return c
}

func (d *description) defaultCards(i int, hasCD bool) []axisCard {
	zero, one := value.Attr{Value: []float64{0}}, value.Attr{Value: []float64{1}}
	cards := []axisCard{{value.Attr{Value: ""}, "CTYPE", i, 0}, {zero, "CRPIX", i, 0}, {zero, "CRVAL", i, 0}}
	switch {
	case d.scalesInPC(i):
		return append(cards, axisCard{one, "CDELT", i, 0}, axisCard{one, "PC", i, i})
	case hasCD:
		return append(cards, axisCard{one, "CD", i, i})
	}
	return append(cards, axisCard{one, "CDELT", i, 0})
}

// following returns a card with the value that it has for the pixels that remain.
func (d *description) following(c axisCard, cuts []axisCut) axisCard {
	x, isNumber := realOf(c.Attr)
	start, step := float64(cuts[c.i-1].start), float64(cuts[c.i-1].step)
	inCDELT := step
	if d.scalesInPC(c.i) {
		inCDELT = 1
	}
	switch {
	case !isNumber:
	case c.stem == "CRPIX":
		c.Value = []float64{(x-1-start)/step + 1}
	case c.stem == "CDELT":
		c.Value = []float64{x * inCDELT}
	case c.stem == "CD":
		c.Value = []float64{x * float64(cuts[c.j-1].step)}
	case c.stem == "PC":
		c.Value = []float64{x * float64(cuts[c.j-1].step) / inCDELT}
	}
	return c
}
