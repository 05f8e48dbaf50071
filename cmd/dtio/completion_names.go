package main

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/model"
)

// A key press must not wait for a large file to be decompressed, or for every
// variable of a large tree to be parsed.
const (
	completionSpoolBytes = 16 << 20
	completionVariables  = 1000
)

// nameLists gives, for each flag that takes names from the file, those of a group.
var nameLists = map[string]func(ds *model.Dataset, group string) []string{
	"group": groupNames, "var": variableNames, "weight": variableNames,
	"columns": columnNames, "coord": coordinateNames,
	"join": dimensionNames, "mean": dimensionNames, "sum": dimensionNames, "min": dimensionNames, "max": dimensionNames,
}

// namesInFile returns the names that the last flag may take from the file on the line.
func (c *console) namesInFile(ctx context.Context, w words) []string {
	list := nameLists[w.waiting.Name]
	if list == nil || len(w.operands) < 2 || !opensAtOnce(w.operands[1]) {
		return nil
	}
	c.spoolLimit, c.quiet = completionSpoolBytes, true
	file, err := new(inputFlags).open(ctx, c, w.operands[1])
	if err != nil {
		return nil
	}
	defer file.Close()
	group := ""
	for _, flag := range w.flags {
		if given, found := strings.CutPrefix(flag, "--group="); found {
			group = strings.Trim(given, "/")
		}
	}
	names := list(file.Dataset, group)
	slices.Sort(names)
	return slices.Compact(names)
}

// opensAtOnce is false for a pipe or a URL, which could keep the shell waiting.
func opensAtOnce(name string) bool {
	info, err := os.Stat(name)
	return err == nil && name != "-" && (info.Mode().IsRegular() || info.IsDir())
}

func groupNames(ds *model.Dataset, _ string) (names []string) {
	for _, name := range ds.Names() {
		for group := path.Dir(name); group != "." && group != "/"; group = path.Dir(group) {
			names = append(names, group)
		}
	}
	return names
}

func variableNames(ds *model.Dataset, group string) (names []string) {
	if group == "" {
		return ds.Names()
	}
	for _, name := range ds.Names() {
		if within, found := strings.CutPrefix(name, group+"/"); found {
			names = append(names, within)
		}
	}
	return names
}

func readableArrays(ds *model.Dataset, group string) (arrays []*model.Array) {
	names := variableNames(ds, group)
	for _, name := range names[:min(len(names), completionVariables)] {
		if array, err := ds.ArrayIn(group, name); err == nil {
			arrays = append(arrays, array)
		}
	}
	return arrays
}

func columnNames(ds *model.Dataset, group string) (names []string) {
	for _, array := range readableArrays(ds, group) {
		for _, field := range array.Variable().Fields {
			names = append(names, field.Name)
		}
	}
	return names
}

func coordinateNames(ds *model.Dataset, group string) []string {
	return append(variableNames(ds, group), columnNames(ds, group)...)
}

func dimensionNames(ds *model.Dataset, group string) (names []string) {
	for _, array := range readableArrays(ds, group) {
		for _, dim := range array.Dims() {
			names = append(names, dim.Name)
		}
	}
	return names
}
