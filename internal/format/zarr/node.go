package zarr

import (
	"errors"
	"path"
	"sync"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// A node is a group or an array whose metadata is read, but not yet interpreted.
type node struct {
	version int
	isArray bool
	// document is the zarr.json or .zarray, and attrs the object of attributes.
	document, attrs pyjson.Value
	// err says why the metadata cannot be used. Such a node is listed as an array.
	err error

	once     sync.Once
	parsed   *meta.Array
	parseErr error

	listOnce  sync.Once
	defaulted map[string]bool
}

// array interprets the metadata of an array.
func (n *node) array() (*meta.Array, error) {
	n.once.Do(func() {
		switch {
		case n.err != nil:
			n.parseErr = n.err
		case n.version == 3:
			n.parsed, n.parseErr = meta.ParseV3(n.document)
		default:
			n.parsed, n.parseErr = meta.ParseV2(n.document, n.attrs)
		}
	})
	if n.parseErr != nil {
		return nil, n.parseErr
	}
	return n.parsed, nil
}

// listsDefaultFill reports whether a group's [meta.DefaultFillAttr] names an array.
func (n *node) listsDefaultFill(name string) bool {
	n.listOnce.Do(func() {
		n.defaulted = map[string]bool{}
		for _, item := range n.attrs.Get(meta.DefaultFillAttr).Items() {
			listed, _ := item.Text()
			n.defaulted[listed] = true
		}
	})
	return n.defaulted[name]
}

func parse(key string, data []byte) (pyjson.Value, error) {
	document, err := pyjson.Parse(data)
	if err == nil && !document.IsObject() {
		err = errors.New("it is not a JSON object")
	}
	if err != nil {
		return "", errkind.Errorf(errkind.ErrMalformed, "%s: %w", key, err)
	}
	return document, nil
}

func nodeV3(document pyjson.Value, err error) *node {
	if err != nil {
		return &node{version: 3, isArray: true, err: err}
	}
	fields := document.Object()
	n := &node{version: 3, document: document, attrs: fields["attributes"], err: meta.CheckVersion(fields["zarr_format"], 3)}
	switch kind, _ := fields["node_type"].Text(); {
	case n.err != nil, kind == "array":
	case kind == "group":
		n.err = meta.CheckGroupV3(document)
		n.isArray = n.err != nil
		return n
	default:
		n.err = errkind.Errorf(errkind.ErrMalformed, `its node_type is %v, not "array" or "group"`, fields["node_type"])
	}
	n.isArray = true
	return n
}

func (h *hierarchy) nodeV2(at, name string, data []byte, attrs probe) (*node, error) {
	n := &node{version: 2, isArray: name == meta.ArrayV2}
	n.document, n.err = parse(path.Join(at, name), data)
	if n.err == nil && !n.isArray {
		n.err = meta.CheckVersion(n.document.Get("zarr_format"), 2)
	}
	switch {
	// An array's attributes may change its values, so they are never taken to be absent.
	case attrs.isAbsent(), h.isForbidden(attrs) && !n.isArray:
	case attrs.err != nil:
		return nil, attrs.err
	case n.err == nil:
		n.attrs, n.err = parse(path.Join(at, meta.AttrsV2), attrs.data)
	}
	n.isArray = n.isArray || n.err != nil
	return n, nil
}
