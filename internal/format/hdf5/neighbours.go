package hdf5

import (
	"strings"
	"sync/atomic"

	"github.com/dtio/dtio/internal/value"
)

// neighbours gives the CF conventions the attributes of the variables in and
// above a group. Those functions cannot fail, so it keeps the first failure
// that is no fault of the file.
type neighbours struct {
	group   *place
	known   memo[string, value.Attrs]
	failure atomic.Pointer[error]
}

func (n *neighbours) note(err error) {
	if unlessFaultOfFile(err) != nil {
		n.failure.CompareAndSwap(nil, &err)
	}
}

// attrs returns the attributes of the variable that a name or a path stands for (CF 1.11, section 2.7).
func (n *neighbours) attrs(name string) value.Attrs {
	attrs, err := n.known.get(name, func() (value.Attrs, error) {
		group := n.group
		for strings.HasPrefix(name, "../") && group.parent != nil {
			group, name = group.parent, name[len("../"):]
		}
		for ; group != nil; group = group.parent {
			d, err := group.datasetAt(name)
			if err != nil {
				return nil, err
			}
			if d != nil {
				return d.file.attrs(d.attrs, true)
			}
		}
		return nil, nil
	})
	n.note(err)
	return attrs
}

// names lists the variables of a small group that have cell bounds.
func (n *neighbours) names() []string {
	names, err := n.group.file.bounded.get(n.group.Address, func() (names []string, err error) {
		few, err := n.group.HasFewLinks(fewLinks)
		if !few {
			return nil, err
		}
		datasets, err := n.group.datasets()
		for _, d := range datasets {
			if d.has("bounds") || d.has("climatology") {
				names = append(names, d.name)
			}
		}
		return names, err
	})
	n.note(err)
	return names
}
