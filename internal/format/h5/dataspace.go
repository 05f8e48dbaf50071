package h5

// A Space is the shape of a dataset or an attribute.
type Space struct {
	// Shape is empty for a scalar.
	Shape []int64
	// Max is how long each dimension may become, perhaps [Unlimited].
	Max []int64
	// Null says that there is not even one value.
	Null bool
}

// parseSpace reads a dataspace message (section IV.A.2.b).
func (f *File) parseSpace(data []byte) (Space, error) {
	const hasMax, nullSpace = 1, 2
	c := f.cursor(data)
	version, rank, flags := c.u8(), c.u8(), c.u8()
	var s Space
	switch {
	case c.short:
	case version == 1:
		c.skip(5)
	case version == 2:
		s.Null = c.u8() == nullSpace
	default:
		return s, unsupported("its dataspace has the unknown version %d", version)
	}
	if rank > MaxRank || s.Null && rank > 0 {
		return s, malformed("the dataspace is damaged: it has %d dimensions", rank)
	}
	both := make([]int64, 2*rank)
	s.Shape, s.Max = both[:rank:rank], both[rank:]
	for i := range rank {
		s.Shape[i] = c.length()
	}
	for i, n := range s.Shape {
		s.Max[i] = n
		if flags&hasMax != 0 {
			s.Max[i] = c.bound(f.lengthSize)
		}
		if !c.short && (n > s.Max[i] || n > Unlimited/2) {
			return s, malformed("the dataspace is damaged: a dimension of %d is longer than it may be", n)
		}
	}
	return s, c.check("dataspace")
}

// Space returns the shape of a dataset, without parsing the rest of its header.
func (o *Object) Space() (Space, error) {
	data, err := o.body(msgDataspace)
	if err != nil {
		return Space{}, err
	}
	return o.File.parseSpace(data)
}
