package hdf5

// prefetchMembers fetches the headers in the root of a remote NetCDF-4 file, if
// they are few. A variable needs those of its dimensions, and an unlimited
// dimension those of all its variables; found in turn, each costs a round trip.
// A failure is left for the real read to meet and report.
func (t *tree) prefetchMembers() {
	if !t.main.Remote() || !t.main.isMarkedNetCDF {
		return
	}
	go func() {
		if few, err := t.root.HasFewLinks(fewLinks); err == nil && few {
			_, _ = t.root.members(nil)
		}
	}()
}
