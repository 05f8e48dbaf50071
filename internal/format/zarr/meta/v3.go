package meta

import (
	"slices"

	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

var (
	arrayFields = []string{
		"zarr_format", "node_type", "attributes", "shape", "data_type", "chunk_grid", "chunk_key_encoding",
		"fill_value", "codecs", "storage_transformers", "dimension_names",
	}
	groupFields = []string{"zarr_format", "node_type", "attributes", "consolidated_metadata"}
)

// ParseV3 reads the zarr.json of an array.
func ParseV3(document pyjson.Value) (*Array, error) {
	fields := document.Object()
	if err := CheckVersion(fields["zarr_format"], 3); err != nil {
		return nil, err
	}
	if err := checkFields(document, arrayFields); err != nil {
		return nil, err
	}
	for _, transformer := range fields["storage_transformers"].Items() {
		if name, _ := extension(transformer); !isOptional(transformer) {
			return nil, unsupported("it needs the storage transformer %q, which is unknown", name)
		}
	}
	a := &Array{Version: 3, Attrs: fields["attributes"]}
	var err error
	a.Shape, err = parseShape(fields["shape"])
	if err != nil {
		return nil, err
	}
	a.Chunk, err = parseGrid(fields["chunk_grid"], a.Shape)
	if err != nil {
		return nil, err
	}
	a.Type, err = parseTypeV3(fields["data_type"], 0)
	if err != nil {
		return nil, err
	}
	a.Keys, err = parseKeysV3(fields["chunk_key_encoding"])
	if err != nil {
		return nil, err
	}
	a.Pipeline, err = parsePipeline(fields["codecs"], a.Type, a.Chunk, identity(len(a.Shape)), 0)
	if err != nil {
		return nil, err
	}
	a.Fill, err = parseFill(fields["fill_value"], a.Type, 3)
	if err != nil {
		return nil, err
	}
	if err := a.nameDims(fields["dimension_names"]); err != nil {
		return nil, err
	}
	return a, a.checkSize()
}

func (a *Array) nameDims(names pyjson.Value) error {
	if names.IsNull() {
		a.DimNames = dimNamesOf(a.Attrs, len(a.Shape))
		return nil
	}
	a.DimNames = parseDimNames(names, len(a.Shape))
	if a.DimNames == nil {
		return malformed("its dimension_names are %v, not a name for each of its %d dimensions", names, len(a.Shape))
	}
	return nil
}

// CheckGroupV3 fails if the zarr.json of a group has a field that must be understood.
func CheckGroupV3(document pyjson.Value) error { return checkFields(document, groupFields) }

// checkFields applies the rule that a reader must fail on an unknown field,
// unless that says otherwise (Zarr core specification 3, "must_understand").
func checkFields(document pyjson.Value, known []string) error {
	for name, field := range document.Members() {
		if !slices.Contains(known, name) && !isOptional(field) {
			return unsupported("its metadata has the unknown field %q, which a reader must understand", name)
		}
	}
	return nil
}

func isOptional(v pyjson.Value) bool { return v.Get("must_understand") == "false" }

// extension reads {"name": …, "configuration": …}, for which the bare name may stand.
func extension(v pyjson.Value) (name string, config pyjson.Value) {
	if name, ok := v.Text(); ok {
		return name, ""
	}
	name, _ = v.Get("name").Text()
	return name, v.Get("configuration")
}

func parseGrid(grid pyjson.Value, shape []int64) ([]int64, error) {
	switch name, config := extension(grid); name {
	case "regular":
		return parseChunkShape(config.Get("chunk_shape"), shape)
	case "":
		return nil, malformed("its chunk_grid is %v", grid)
	default:
		return nil, unsupported("its chunk grid %q is unknown: only a regular one can be read", name)
	}
}

func parseKeysV3(encoding pyjson.Value) (Keys, error) {
	var keys Keys
	name, config := extension(encoding)
	switch name {
	case "default":
		keys = Keys{Prefixed: true, Separator: '/'}
	case "v2":
		keys = Keys{Separator: '.'}
	case "":
		return keys, malformed("its chunk_key_encoding is %v", encoding)
	default:
		return keys, unsupported("its chunk key encoding %q is unknown", name)
	}
	if separator := config.Get("separator"); !separator.IsNull() {
		return keys.withSeparator(separator)
	}
	return keys, nil
}
