package datatype

import (
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// Resized returns t with another lower bound and extent, in bytes in every
// representation. The extent may be zero or negative. These two markers replace
// any in t, and stick: they decide the bounds of every type built from this
// one, even where its data lies outside them.
func Resized(t *Type, lb, extent int64) (*Type, error) {
	return derive(ByResized, resized{duplicate{t}, lb, extent}, t)
}

// Dup returns a new type with the same layout as t.
func Dup(t *Type) (*Type, error) { return derive(ByDup, duplicate{t}, t) }

type duplicate struct{ child *Type }

func (d duplicate) form(_ *checked.Math, rep basic.Rep) form { return *d.child.form(rep) }

func (d duplicate) compile(rep basic.Rep) loop.Placed { return d.child.copies(1, rep) }

func (d duplicate) arguments() []argument { return []argument{d.child} }

type resized struct {
	duplicate
	lb, extent int64
}

func (r resized) form(m *checked.Math, rep basic.Rep) form {
	f := *r.child.form(rep)
	f.mark(m, r.lb, r.extent)
	return f
}

func (r resized) arguments() []argument { return []argument{r.child, r.lb, r.extent} }
