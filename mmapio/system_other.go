//go:build !linux

package mmapio

import "errors"

// preadv and pwritev move the first vector only, which is a legal short count.

func (f *File) preadv(bufs [][]byte, off int64) (int, error) { return f.ReadAt(bufs[0], off) }

func (f *File) pwritev(bufs [][]byte, off int64) (int, error) { return f.WriteAt(bufs[0], off) }

func adviseHuge([]byte) {}

func setLock(int, lockKind, int64, int64) error { return errors.ErrUnsupported }

func renameNoReplace(from, to string) error { return linkAndRemove(from, to) }
