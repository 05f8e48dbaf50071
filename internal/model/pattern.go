package model

import (
	"path"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/value"
)

// IsPattern reports whether a name that nothing has may stand for several.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// matches reports whether a name fits a pattern as a shell has them, except
// that * also stands for slashes. A malformed pattern fits nothing.
func matches(pattern, name string) bool {
	withoutSlashes := strings.NewReplacer("/", "\x00")
	ok, _ := path.Match(withoutSlashes.Replace(pattern), withoutSlashes.Replace(name))
	return ok
}

// matching returns those of vars that fit a pattern, by the name that nameOf gives them.
func (d *Dataset) matching(vars []*Variable, pattern string, nameOf func(*Variable) string) []*Variable {
	found := slices.DeleteFunc(slices.Clone(vars), func(v *Variable) bool { return !matches(pattern, nameOf(v)) })
	if len(found) > 0 || !d.header.FoldCase {
		return found
	}
	pattern = strings.ToLower(pattern)
	return slices.DeleteFunc(slices.Clone(vars), func(v *Variable) bool { return !matches(pattern, strings.ToLower(nameOf(v))) })
}

// fieldsNamed returns the member of a struct that has a name, or else all that fit it as a pattern.
func (a *Array) fieldsNamed(name string) ([]*Array, error) {
	if a.v.Kind != value.Struct || !IsPattern(name) || a.ds.find(a.v.Fields, name) != nil {
		f, err := a.Field(name)
		return []*Array{f}, err
	}
	var fields []*Array
	for _, v := range a.ds.fieldsMatching(a.v, name) {
		f := a.field(v)
		if err := f.Err(); err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	if fields == nil {
		return nil, a.wrap(notFound("column", name, namesOf(a.v.Fields)))
	}
	return fields, nil
}

func (d *Dataset) fieldsMatching(v *Variable, pattern string) []*Variable {
	return d.matching(v.Fields, pattern, func(f *Variable) string { return f.Name })
}

// hasColumn reports whether a struct has a member of a name, or one that fits it as a pattern.
func (d *Dataset) hasColumn(v *Variable, name string) bool {
	return d.find(v.Fields, name) != nil || IsPattern(name) && len(d.fieldsMatching(v, name)) > 0
}

// variablesMatching returns the variables in the selection's group, and in the
// groups within it, that fit a pattern. It notes those that cannot be read.
func (t *Table) variablesMatching(pattern string) ([]*Variable, error) {
	d, group := t.ds, t.sel.Group
	all := d.header.Vars
	if d.header.Tree != nil {
		var err error
		d.walk(group, func(path string, g *Group) bool {
			var vars []*Variable
			vars, err = d.VariablesOf(path, g)
			all = append(all, vars...)
			return err == nil
		})
		if err != nil {
			return nil, err
		}
	}
	inGroup := func(v *Variable) string { return strings.TrimPrefix(strings.TrimPrefix(v.Path(), group), "/") }
	var vars []*Variable
	for _, v := range d.matching(all, pattern, inGroup) {
		switch {
		case v.Incidental:
		case v.Refusal == nil:
			vars = append(vars, v)
		case isWorthMention(v):
			t.notes = append(t.notes, "left out "+display.Name(v.Path())+": "+v.Refusal.Error())
		}
	}
	return vars, nil
}
