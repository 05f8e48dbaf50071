//go:build !unix

package mmapio

import "errors"

const canMap = false

func mapFile(int, int64, int, Access) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}

func dropPages([]byte, int64, int64) {}
