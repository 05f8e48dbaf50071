// Package typetest is the slow and obvious model that tests compare the engine
// with: random types, and their type maps as plain lists.
package typetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/basic"
)

// Reps lists the representations.
var Reps = []datatype.Rep{datatype.Native, datatype.External32, datatype.LittleEndian}

// An Element is one entry of a type map.
type Element struct {
	Kind basic.Kind
	Disp int64
}

// Map lists the elements of count items of t in rep. It follows the
// constructors' arguments, and takes from the package only the children's extents.
func Map(t *datatype.Type, count int64, rep datatype.Rep) []Element {
	return place(nil, t, rep, 0, count)
}

func place(all []Element, t *datatype.Type, rep datatype.Rep, at, count int64) []Element {
	item := itemMap(t, rep)
	for i := range count {
		for _, e := range item {
			all = append(all, Element{e.Kind, at + i*t.Bounds(rep).Extent + e.Disp})
		}
	}
	return all
}

func itemMap(t *datatype.Type, rep datatype.Rep) (all []Element) {
	if members := t.Members(rep); members != nil {
		for _, m := range members {
			all = place(all, m.Type, rep, m.Offset, m.Count)
		}
		return all
	}
	c := t.Contents()
	if c.Constructor == datatype.Named {
		kind := basic.Byte
		for kind.String() != t.String() {
			kind++
		}
		return []Element{{kind, 0}}
	}
	for _, b := range blocks(c, c.Types[0].Bounds(rep).Extent) {
		all = place(all, c.Types[0], rep, b[0], b[1])
	}
	return all
}

// blocks lists the displacement and length of each block of the one child.
func blocks(c datatype.Contents, extent int64) (list [][2]int64) {
	n, unit := c.Ints, extent
	if strings.HasPrefix(c.Constructor.String(), "h") {
		unit = 1
	}
	switch c.Constructor {
	case datatype.ByContiguous:
		list = append(list, [2]int64{0, n[0]})
	case datatype.ByVector, datatype.ByHVector:
		for i := range n[0] {
			list = append(list, [2]int64{i * n[2] * unit, n[1]})
		}
	case datatype.ByIndexed, datatype.ByHIndexed:
		for i, disp := range n[len(n)/2:] {
			list = append(list, [2]int64{disp * unit, n[i]})
		}
	case datatype.ByIndexedBlock, datatype.ByHIndexedBlock:
		for _, disp := range n[1:] {
			list = append(list, [2]int64{disp * unit, n[0]})
		}
	case datatype.BySubarray: // Random makes two dimensions, in C order
		for i := range n[2] {
			list = append(list, [2]int64{((n[4]+i)*n[1] + n[5]) * unit, n[3]})
		}
	case datatype.ByDarray: // and one cyclic dimension
		for i := range n[2] {
			if i/n[4]%n[0] == n[1] {
				list = append(list, [2]int64{i * unit, 1})
			}
		}
	default:
		list = append(list, [2]int64{0, 1})
	}
	return list
}

// Offsets lists the displacement of each byte of the packed stream.
func Offsets(elements []Element, rep datatype.Rep) (offsets []int64) {
	for _, e := range elements {
		for i := range e.Kind.Size(basic.Rep(rep)) {
			offsets = append(offsets, e.Disp+i)
		}
	}
	return offsets
}

// Overlaps reports whether a list of offsets names a byte twice.
func Overlaps(offsets []int64) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(offsets)))) != len(offsets)
}

var leaves = strings.Fields(`byte char uint8 int16 float16 int32 float32 float32 int64 float64 float64 complex64
	complex128 bool wchar long unsigned_long long_double long_double_complex short_int long_double_int`)

// Random returns a type of at most some thousand elements, nested up to depth.
func Random(r *rand.Rand, depth int) *datatype.Type {
	for {
		t, err := datatype.Parse(generator{r}.text(depth))
		if err != nil {
			panic(err) // the generator writes only valid types
		}
		if b := t.Bounds(datatype.Native); t.Elements() <= 3000 && max(b.TrueExtent, b.Extent, -b.Extent, b.TrueLB, -b.TrueLB) < 1<<18 {
			return t
		}
	}
}

type generator struct{ *rand.Rand }

// count is mostly small, and now and then long enough for the unrolled kernels.
func (g generator) count() int {
	if g.IntN(5) == 0 {
		return g.IntN(70)
	}
	return min(g.IntN(12), 1) * (1 + g.IntN(4))
}

// places returns n displacements that mostly ascend by about step.
func (g generator) places(n, step int) string {
	at := g.IntN(5) - 2
	return list(n, func() any {
		at += step * []int{1, 1, 1, 2, 3, -7}[g.IntN(6)]
		return at
	})
}

func list(n int, item func() any) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprint(item())
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (g generator) text(depth int) string {
	if depth == 0 {
		return leaves[g.IntN(len(leaves))]
	}
	child := func() any { return g.text(depth - 1 - g.IntN(2)*g.IntN(depth)) }
	short := func() any { return g.IntN(4) }
	n, m := g.count(), g.count()
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("contiguous(%d,%s)", n, child())
	case 1, 2:
		return fmt.Sprintf("vector(%d,%d,%d,%s)", n, m, (m+g.IntN(4))*[]int{1, 1, -1}[g.IntN(3)], child())
	case 3:
		return fmt.Sprintf("hvector(%d,%d,%d,%s)", n, g.IntN(3), g.IntN(400)-100, child())
	case 4:
		return fmt.Sprintf("indexed(%s,%s,%s)", list(n, short), g.places(n, 3), child())
	case 5:
		return fmt.Sprintf("indexed_block(%d,%s,%s)", m%4, g.places(n, m%4), child())
	case 6:
		return fmt.Sprintf("struct(%s,%s,%s)", list(n%5, short), g.places(n%5, 8<<g.IntN(6)), list(n%5, child))
	case 7:
		return fmt.Sprintf("record{a: %s, b: %s, c: %s}", child(), child(), child())
	case 8:
		return fmt.Sprintf("resized(%s,%d,%d)", child(), g.IntN(9)-4, 4*(g.IntN(24)-2))
	case 9:
		return fmt.Sprintf("subarray([%d,%d],[%d,%d],[1,%d],c,%s)", n+2, m+2, n, m, g.IntN(3), child())
	case 10:
		return fmt.Sprintf("darray(3,%d,[%d],[cyclic],[%d],[3],c,%s)", g.IntN(3), 3*n+m, 1+g.IntN(4), child())
	}
	leaf := g.text(0)
	one, _ := datatype.Parse(leaf)
	return fmt.Sprintf("hvector(%d,1,%d,vector(%d,1,%d,%s))", n, one.Bounds(datatype.Native).Extent, g.IntN(70), n+g.IntN(2), leaf)
}
