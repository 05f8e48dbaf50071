package meta

import (
	"cmp"
	"path"
	"slices"

	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// ParseV2 reads a .zarray document, with the .zattrs beside it if there is one.
func ParseV2(document, attrs pyjson.Value) (*Array, error) {
	fields := document.Object()
	if err := CheckVersion(fields["zarr_format"], 2); err != nil {
		return nil, err
	}
	a := &Array{Version: 2, Attrs: attrs}
	var err error
	a.Shape, err = parseShape(fields["shape"])
	if err != nil {
		return nil, err
	}
	a.Chunk, err = parseChunkShape(fields["chunks"], a.Shape)
	if err != nil {
		return nil, err
	}
	a.Type, err = parseTypeV2(fields["dtype"], 0)
	if err != nil {
		return nil, err
	}
	a.Keys, err = parseKeysV2(fields["dimension_separator"])
	if err != nil {
		return nil, err
	}
	if err := a.parsePipelineV2(fields); err != nil {
		return nil, err
	}
	a.Fill, err = parseFill(fields["fill_value"], a.Type, 2)
	if err != nil {
		return nil, err
	}
	a.DimNames = dimNamesOf(attrs, len(a.Shape))
	if a.DimNames == nil {
		// Before netCDF-C 4.9.3, NCZarr kept its fields here.
		a.DimNames = dimReferences(cmp.Or(fields["_nczarr_array"], fields["_NCZARR_ARRAY"]), len(a.Shape))
	}
	return a, a.checkSize()
}

// dimReferences reads NCZarr's paths of dimensions.
func dimReferences(nczarr pyjson.Value, rank int) []string {
	names := parseDimNames(cmp.Or(nczarr.Get("dimension_references"), nczarr.Get("dimrefs")), rank)
	for i, reference := range names {
		_, names[i] = path.Split(reference)
	}
	return names
}

func parseKeysV2(separator pyjson.Value) (Keys, error) {
	if separator.IsNull() {
		return Keys{Separator: '.', Unstated: true}, nil
	}
	return Keys{}.withSeparator(separator)
}

func (k Keys) withSeparator(separator pyjson.Value) (Keys, error) {
	text, _ := separator.Text()
	if text != "." && text != "/" {
		return k, unsupported(`its chunk keys have the separator %v, not "." or "/"`, separator)
	}
	k.Separator = text[0]
	return k, nil
}

func (a *Array) parsePipelineV2(fields map[string]pyjson.Value) error {
	p := &a.Pipeline
	p.Order = identity(len(a.Shape))
	switch order, _ := fields["order"].Text(); order {
	case "C":
	case "F":
		slices.Reverse(p.Order)
	default:
		return malformed(`its order is %v, not "C" or "F"`, fields["order"])
	}
	filters := fields["filters"]
	if !filters.IsList() && !filters.IsNull() {
		return malformed("its filters are %v, not a list", filters)
	}
	configs := filters.Items()
	if len(configs) > maxCodecs {
		return unsupported("it has %d filters, more than the limit of %d", len(configs), maxCodecs)
	}
	if compressor := fields["compressor"]; !compressor.IsNull() {
		configs = append(configs, compressor)
	}
	for _, config := range configs {
		id, ok := config.Get("id").Text()
		if !ok {
			return malformed("its codec %v has no id", config)
		}
		p.Codecs = append(p.Codecs, Codec{Name: id, Config: config})
	}
	if a.Type.Varies() {
		return a.takeObjectCodec()
	}
	return nil
}

// takeObjectCodec removes the first filter, which says what Python's objects are.
func (a *Array) takeObjectCodec() error {
	if len(a.Pipeline.Codecs) == 0 {
		return malformed("it holds Python objects, but has no filter that says how they are stored")
	}
	switch name := a.Pipeline.Codecs[0].Name; name {
	case "vlen-utf8", "vlen-bytes":
		a.Type.Binary = name == "vlen-bytes"
		a.Pipeline.Codecs = a.Pipeline.Codecs[1:]
		return nil
	default:
		return unsupported("it holds Python objects under the codec %q: only strings under vlen-utf8 or vlen-bytes can be read", name)
	}
}
