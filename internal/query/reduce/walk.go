package reduce

// A line is neighbouring values of a box that go to one cell, or to neighbouring cells.
type line struct {
	first, n int
	// The first value's cell and weight, and whether each later value has the next.
	cell, weight           int
	cellsMove, weightsMove bool
}

// A walk goes through a box of values in C order, and knows the cell and the weight of each.
type walk struct {
	shape          []int64
	cells, weights []int64 // strides; 0 where they do not change
	// Along the dimension grouped, unless that is -1, position i goes to the slot of groups[i].
	grouped int
	groups  []int32
	slots   slots
}

// each hands the box to add in lines that are as long as can be.
func (w *walk) each(add func(line)) {
	inner, l := len(w.shape), line{n: 1}
	for ; inner > 0 && inner-1 != w.grouped; inner-- {
		dim := inner - 1
		if w.shape[dim] == 1 {
			continue
		}
		cellsMove, weightsMove := w.cells[dim] != 0, w.weights[dim] != 0
		continues := cellsMove == l.cellsMove && weightsMove == l.weightsMove
		if l.n > 1 && !continues || cellsMove && w.cells[dim] != int64(l.n) || weightsMove && w.weights[dim] != int64(l.n) {
			break
		}
		l.n, l.cellsMove, l.weightsMove = l.n*int(w.shape[dim]), cellsMove, weightsMove
	}
	w.descend(0, inner, l, add)
}

// descend takes each position along one of the dimensions before inner. There l.first counts lines.
func (w *walk) descend(dim, inner int, l line, add func(line)) {
	if dim == inner {
		l.first *= l.n
		add(l)
		return
	}
	for i := range int(w.shape[dim]) {
		slot := i
		if dim == w.grouped {
			slot = w.slots.of(w.groups[i])
		}
		if slot < 0 {
			continue
		}
		next := l
		next.first = l.first*int(w.shape[dim]) + i
		next.cell, next.weight = l.cell+slot*int(w.cells[dim]), l.weight+i*int(w.weights[dim])
		w.descend(dim+1, inner, next, add)
	}
}
