package join

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/model"
)

// maxIdle inputs stay open although nothing reads them.
const maxIdle = 16

// A pool opens the inputs when they are wanted, and closes those that have gone
// unused the longest.
type pool struct {
	inputs model.Inputs

	*idlers
	open   map[int]*opened
	owner  *model.Dataset
	closed bool
}

// idlers are the inputs that nothing reads, of all the joins of one dataset of many files.
type idlers struct {
	mu   sync.Mutex // guards their pools too
	idle []*opened  // the latest last
}

// An opened input is held from acquire until release.
type opened struct {
	pool    *pool
	input   int
	holders int

	mu      sync.Mutex // guards the rest while it is made
	dataset *model.Dataset
	tables  []*model.Table
	parts   [][]model.Part // of each table
}

func newPool(inputs model.Inputs) *pool {
	p := &pool{inputs: inputs, idlers: new(idlers), open: map[int]*opened{}}
	if inputs.Shared != nil && !inputs.Shared.CompareAndSwap(nil, p.idlers) {
		p.idlers = inputs.Shared.Load().(*idlers)
	}
	return p
}

func (p *pool) acquire(ctx context.Context, input int) (*opened, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, fs.ErrClosed
	}
	o := p.open[input]
	if o == nil {
		o = &opened{pool: p, input: input}
		p.open[input] = o
	}
	o.holders++
	p.idle = slices.DeleteFunc(p.idle, func(other *opened) bool { return other == o })
	p.mu.Unlock()

	var err error
	o.mu.Lock()
	if o.dataset == nil {
		o.dataset, err = p.inputs.Open(ctx, p.inputs.Names[input])
	}
	o.mu.Unlock()
	if err != nil {
		p.release(o)
		return nil, err
	}
	return o, nil
}

func (p *pool) release(o *opened) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o.holders--
	if o.holders > 0 || p.inputs.Names[o.input] == "-" { // which cannot be opened again
		return
	}
	p.idle = append(p.idle, o)
	if len(p.idle) > maxIdle {
		_ = p.idle[0].pool.close(p.idle[0]) // it was only read
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}

// close hands what reading an input has found to the owner, and closes the input.
func (p *pool) close(o *opened) error {
	delete(p.open, o.input)
	if o.dataset == nil || o.dataset == p.owner {
		return nil
	}
	if p.owner != nil {
		for _, note := range o.dataset.ReadNotes() {
			p.owner.Resources().Note(note)
		}
	}
	return o.dataset.Close()
}

// belongTo has the pool closed with one of its datasets, which must stay held.
func (p *pool) belongTo(owner *model.Dataset) {
	p.mu.Lock()
	p.owner = owner
	p.mu.Unlock()
	owner.OnClose(p)
}

// Close closes all the inputs. No read may be under way.
func (p *pool) Close() (err error) {
	p.mu.Lock()
	owner, wasClosed := p.owner, p.closed
	p.closed, p.idle = true, slices.DeleteFunc(p.idle, func(o *opened) bool { return o.pool == p })
	for _, o := range p.open {
		err = errors.Join(err, p.close(o))
	}
	p.mu.Unlock()
	if owner != nil && !wasClosed {
		err = errors.Join(err, owner.Close())
	}
	return err
}

// open acquires an input, with the request applied to it.
func (j *joining) open(ctx context.Context, input int) (*opened, error) {
	o, err := j.pool.acquire(ctx, input)
	if err != nil {
		return nil, err
	}
	if err := o.choose(ctx, j.request); err != nil {
		j.pool.release(o)
		return nil, err
	}
	return o, nil
}

func (o *opened) choose(ctx context.Context, r Request) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.tables != nil {
		return nil
	}
	tables, err := r.Tables(ctx, o.dataset)
	if err != nil {
		return err
	}
	for _, t := range tables {
		o.parts = append(o.parts, t.Parts(r.Names, r.Gridded))
	}
	o.tables = tables
	return nil
}

// array returns a part of one of the input's tables, or nil.
func (o *opened) array(table int, key string) *model.Array {
	if table >= len(o.parts) {
		return nil
	}
	at := slices.IndexFunc(o.parts[table], func(p model.Part) bool { return p.Key == key })
	if at < 0 {
		return nil
	}
	return o.parts[table][at].Array
}
