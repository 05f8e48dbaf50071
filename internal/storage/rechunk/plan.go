package rechunk

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
)

// encoderBytes is about what a compressor keeps for itself.
const encoderBytes = 3 << 20

// A plan says how a job is cut.
type plan struct {
	from, to grid.Grid
	// The array is cut into parts at partCuts, each no larger than part.
	partCuts grid.Grid
	part     []int64
	// spooled says that parts pass through the temporary file: into it in blocks
	// no larger than in, and out of it in blocks no larger than out.
	spooled bool
	in, out []int64
	// decodes is about how often an input chunk is decoded, on average.
	decodes float64

	blockLimit int64 // the bytes of all blocks together
	workers    int
}

// Check returns the error that Run would meet before it reads anything, or else
// about how often the job decodes an input chunk. That is more than once only if
// the limit on the temporary file forces it.
func (r *Rechunker) Check(job Job) (decodes float64, err error) {
	if slices.Contains(job.Shape, 0) {
		return 1, nil
	}
	p, err := r.plan(job)
	if err != nil {
		return 0, err
	}
	return p.decodes, nil
}

// leastMemory returns what it takes to turn chunks of one size into those of
// another: each alone and encoded, and a block that holds the larger.
func leastMemory(from, to int64) float64 {
	return 2*float64(from) + 2*float64(to) + float64(max(from, to))
}

// LargestChunk returns the bytes of the largest chunk that can be written in so much
// memory, from chunks of a size. It is not positive if there is none.
func LargestChunk(memory, from int64) int64 {
	from = min(from, memory/3+1)
	return min((memory-2*from)/3, (memory-3*from)/2)
}

// checkMemory refuses a job whose chunks are too large, where those to write have so many bytes.
func checkMemory(job Job, chunk, memory int64) error {
	need := leastMemory(job.FromBytes, chunk)
	if need <= float64(memory) {
		return nil
	}
	cause := fmt.Sprintf("a chunk of shape %v has %s", job.To, display.Bytes(chunk))
	if job.FromBytes > chunk {
		cause = fmt.Sprintf("a chunk of the input has %s", display.Bytes(job.FromBytes))
	}
	err := errkind.Errorf(errkind.ErrUnsupported, "%s, so rechunking takes %s, more than the memory budget of %s",
		cause, display.Bytes(int64(min(need, 1<<62))), display.Bytes(memory))
	return errkind.WithHint(err, "memory", "raises the budget")
}

// plan gives half of the memory to blocks and a quarter to the writers. The rest
// is for Read's own buffers. Large chunks take from the blocks.
func (r *Rechunker) plan(job Job) (*plan, error) {
	if _, ok := checked.Product(append([]int64{job.Size}, job.Shape...)...); !ok {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it has more bytes than 64 bits can count")
	}
	memory := min(r.Memory, math.MaxInt)
	chunk, _ := checked.Product(append([]int64{job.Size}, job.To...)...)
	if err := checkMemory(job, chunk, memory); err != nil {
		return nil, err
	}
	p := &plan{from: job.From, to: grid.Regular(job.To...), decodes: 1}
	if p.from == nil {
		p.from = grid.Regular(make([]int64, len(job.Shape))...)
	}
	p.blockLimit = max(min(memory/2, memory-2*chunk-4*job.FromBytes), chunk, job.FromBytes)
	p.cut(job.Shape, float64(p.blockLimit/job.Size), float64(r.SpoolLimit/job.Size))

	writers := memory - p.blockLimit - max(memory/8, 4*job.FromBytes)
	p.workers = int(max(1, min(writers/(2*chunk+encoderBytes), int64(runtime.GOMAXPROCS(0)))))
	return p, nil
}

// cut chooses the parts and blocks, given the elements that fit in memory and in the file.
func (p *plan) cut(shape []int64, inMemory, inFile float64) {
	p.partCuts = make(grid.Grid, len(shape))
	for dim, n := range shape {
		p.partCuts[dim] = commonCuts(p.from[dim], p.to[dim].Len, n)
	}
	p.part = longest(p.partCuts, shape)
	p.shrinkParts(shape, max(inMemory, inFile))

	// Blocks of this size let one be filled while another is drained.
	preferred := inMemory / 2
	if volume(p.part) <= inMemory {
		p.part = grown(p.part, preferred, shape)
		return
	}
	// The blocks of each side grow towards the shape of the other's first, since
	// the file is read and written in the pieces in which they meet.
	p.spooled = true
	chunk := longest(p.to, p.part)
	p.in = grown(shrunk(longest(p.from, p.part), inMemory), preferred, chunk, p.part)
	p.out = grown(chunk, preferred, p.in, p.part)
}

// commonCuts returns the edges that the input shares with chunks of a length.
func commonCuts(from grid.Cuts, chunk, n int64) grid.Cuts {
	if from.Edges != nil {
		return grid.Cuts{Edges: slices.DeleteFunc(slices.Clone(from.Edges), func(edge int64) bool { return edge%chunk != 0 && edge != n })}
	}
	divisor := from.Len
	for rest := chunk; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	multiple, _ := checked.Product(from.Len/divisor, chunk)
	return grid.Cuts{Len: min(multiple, n)}
}

// longest returns the shape of a grid's largest cell within a shape.
func longest(g grid.Grid, shape []int64) []int64 {
	cell := make([]int64, len(shape))
	for dim, n := range shape {
		cell[dim] = min(g[dim].Longest(), n)
	}
	return cell
}

// shrinkParts cuts the parts through input chunks until they have at most so many
// elements, each time along the dimension in which that adds the fewest decodes.
func (p *plan) shrinkParts(shape []int64, most float64) {
	factors := slices.Repeat([]float64{1}, len(shape))
	for volume(p.part) > most {
		best, bestLen, bestFactor, leastCost := -1, int64(0), 0.0, math.Inf(1)
		for dim, now := range p.part {
			chunk := p.to[dim].Len
			if now <= chunk {
				continue
			}
			enough := int64(float64(now) * most / volume(p.part))
			length := max(chunk, min(max(enough, now/2), now-1)/chunk*chunk)
			cells := float64(p.from[dim].Chunk(shape[dim]-1) + 1)
			factor := 1 + float64((shape[dim]-1)/length)/cells
			if cost := math.Log(factor/factors[dim]) / math.Log(float64(now)/float64(length)); best < 0 || cost < leastCost {
				best, bestLen, bestFactor, leastCost = dim, length, factor, cost
			}
		}
		p.part[best], p.partCuts[best], factors[best] = bestLen, grid.Cuts{Len: bestLen}, bestFactor
	}
	for _, factor := range factors {
		p.decodes *= factor
	}
}

// shrunk cuts a shape into the fewest equal parts of at most so many elements.
func shrunk(shape []int64, most float64) []int64 {
	for dim, n := range shape {
		if volume(shape) <= most {
			break
		}
		length := max(int64(most/volume(shape[dim+1:])), 1)
		parts := (n + length - 1) / length
		shape[dim] = (n + parts - 1) / parts
	}
	return shape
}

// grown returns a multiple of a cell's shape with at most so many elements. It
// grows towards each of the goals in turn, in its last dimensions first, and
// never beyond the last goal.
func grown(cell []int64, most float64, goals ...[]int64) []int64 {
	shape, bound := slices.Clone(cell), goals[len(goals)-1]
	for _, goal := range goals {
		for dim, step := range slices.Backward(cell) {
			room := float64(shape[dim]) * most / volume(shape)
			length := min((goal[dim]+step-1)/step*step, bound[dim])
			if float64(length) > room {
				length = int64(room) / step * step
			}
			shape[dim] = max(shape[dim], length)
		}
	}
	return shape
}
