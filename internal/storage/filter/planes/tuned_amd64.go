//go:build amd64 && !purego

package planes

import "golang.org/x/sys/cpu"

// vectorCount returns how many of count elements a kernel may move.
func vectorCount(count int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return count &^ 31
}

// joinVectors joins the first elements, and returns how many.
func joinVectors(dst []byte, planes [][]byte, count int) int {
	count = vectorCount(count)
	switch {
	case count == 0:
	case len(planes) == 2:
		join2(&dst[0], &planes[0], count)
	case len(planes) == 4:
		join4(&dst[0], &planes[0], count)
	case len(planes) == 8:
		join8(&dst[0], &planes[0], count)
	default:
		return 0
	}
	return count
}

// splitVectors splits the first elements, and returns how many.
func splitVectors(planes [][]byte, src []byte, count int) int {
	count = vectorCount(count)
	switch {
	case count == 0:
	case len(planes) == 2:
		split2(&src[0], &planes[0], count)
	case len(planes) == 4:
		split4(&src[0], &planes[0], count)
	case len(planes) == 8:
		split8(&src[0], &planes[0], count)
	default:
		return 0
	}
	return count
}
