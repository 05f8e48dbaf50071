//go:build !unix

package fileview

import "io/fs"

func blockSizeOf(fs.FileInfo) int64 { return 0 }
