package scan

import (
	"slices"

	"github.com/dtio/dtio/internal/value"
)

// IsTyped reports whether every field, and all that it holds, has a type of its own.
func IsTyped(fields []value.Field) bool {
	return !slices.ContainsFunc(fields, func(f value.Field) bool { return !isTyped(f.Type) })
}

func isTyped(t *value.Type) bool {
	return !t.Untyped && (t.Item == nil || isTyped(t.Item)) && IsTyped(t.Fields)
}

// WithTypesOf returns fields, in which whatever has no type takes the type, and the
// attributes, of its namesake among others.
func WithTypesOf(fields, others []value.Field) []value.Field {
	if IsTyped(fields) {
		return fields
	}
	byName := make(map[string]value.Field, len(others))
	for _, other := range others {
		byName[other.Name] = other
	}
	fields = slices.Clone(fields)
	for i, f := range fields {
		if other, ok := byName[f.Name]; ok && !isTyped(f.Type) {
			fields[i].Type, fields[i].Attrs = withTypeOf(f.Type, other.Type), other.Attrs
		}
	}
	return fields
}

func withTypeOf(t, other *value.Type) *value.Type {
	if standsFor(t, other) {
		return other
	}
	typed := *t
	if t.Item != nil && other.Item != nil {
		typed.Item = withTypeOf(t.Item, other.Item)
	}
	typed.Fields = WithTypesOf(t.Fields, other.Fields)
	return &typed
}

// standsFor reports whether t is only nulls, which can be written as other's.
func standsFor(t, other *value.Type) bool {
	return t.Untyped && len(t.Shape) <= len(other.Shape) && slices.Equal(t.Shape, other.Shape[:len(t.Shape)])
}
