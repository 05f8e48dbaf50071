package blob

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// A quickFolder reads a whole file in four system calls, where an [os.Root]
// takes two more for each folder on the way. It does only the plain case.
type quickFolder struct {
	mu  sync.RWMutex // held by each use of fd, against close
	dir *os.File     // nil if closed, or never opened
	fd  int
}

func (q *quickFolder) open(root *os.Root) {
	if dir, err := root.Open("."); err == nil {
		q.dir, q.fd = dir, int(dir.Fd())
	}
}

func (q *quickFolder) close() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	dir := q.dir
	if dir == nil {
		return nil
	}
	q.dir = nil
	return dir.Close()
}

// get is [Store.Get] for a regular file that no link leads to, or for an absent
// key. It is not done with anything else, which the caller then follows or words.
func (q *quickFolder) get(key string, buf []byte, limit int64) (data []byte, done bool, err error) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	if q.dir == nil {
		return nil, false, nil
	}
	fd, err := unix.Openat2(q.fd, key, &unix.OpenHow{
		Flags:   unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK,
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
	if err != nil {
		return nil, errors.Is(err, unix.ENOENT), Absent(key)
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if isRegular := unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG; !isRegular {
		return nil, false, nil
	}
	data, err = Buffer(key, buf, stat.Size, limit)
	if err != nil {
		return nil, true, err
	}
	n, err := unix.Read(fd, data)
	return data, err == nil && n == len(data), nil
}
