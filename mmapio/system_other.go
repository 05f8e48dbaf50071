//go:build !linux

package mmapio

import "errors"

// preadv and pwritev move the first vector only, which is a legal short count.

func (f *File) preadv(bufs [][]byte, off int64) (int, error) { return f.ReadAt(bufs[0], off) }

func (f *File) pwritev(bufs [][]byte, off int64) (int, error) { return f.WriteAt(bufs[0], off) }

func local(int) bool { return false }

func reserve(int, int64, int64, bool) error { return errors.ErrUnsupported }

func adviseHuge([]byte) {}

func cached(int, int64) bool { return true }

func prefetch(int, int64, int64) error { return errors.ErrUnsupported }

func setLock(int, lockKind, int64, int64) error { return errors.ErrUnsupported }

func renameNoReplace(from, to string) error { return linkAndRemove(from, to) }
