package fileview

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// onRanks returns each rank's error.
func onRanks(t *testing.T, n int, rank func(ctx context.Context, c comm.Comm) error) []error {
	errs := make([]error, n)
	require.NoError(t, comm.Run(t.Context(), n, func(ctx context.Context, c comm.Comm) error {
		errs[c.Rank()] = rank(ctx, c)
		return nil
	}))
	return errs
}

func TestCollectiveConformance(t *testing.T) {
	f := fileOf(t, nil)
	for _, c := range shared.Cases[viewCase](t, "conformance/views.jsonl") {
		refill(t, f, shared.Pattern(c.FileLen))
		want := c.read(t, f, Auto)
		v := c.view(t, f, TwoPhase)
		WithStripeSize(1 + c.FileLen/7)(&v.config)
		// Rank 1 moves the data, and the others only aggregate.
		run := func(call func(context.Context, comm.Comm, segment.Buffer, int64) (int64, error), memory segment.Buffer) (n int64, err error) {
			errs := onRanks(t, 3, func(ctx context.Context, group comm.Comm) (err error) {
				if group.Rank() == 1 {
					n, err = call(ctx, group, memory, c.Offset)
				} else {
					_, err = call(ctx, group, segment.Buffer{}, 0)
				}
				return err
			})
			require.NoError(t, errors.Join(errs[0], errs[2]), c.ID)
			return n, errs[1]
		}
		got := zeroed(want.Type, want.Count)
		n, err := run(v.ReadAll, got)
		assert.Equal(t, c.Bytes < c.Count*got.Type.Size(), errors.Is(err, io.EOF), c.ID)
		assert.Equal(t, c.Bytes, n, c.ID)
		assert.Equal(t, want.Data, got.Data, c.ID)
		if c.Written != nil {
			refill(t, f, make([]byte, c.FileLen))
			_, err := run(v.WriteAll, want)
			require.NoError(t, err, c.ID)
			assert.Equal(t, *c.Written, shared.Hash(contents(t, f)[:c.FileLen]), c.ID)
		}
	}
}

// TestCollectiveAgainstPlainLoops deals the elements of a file to ranks at
// random, some to two ranks and some to none.
func TestCollectiveAgainstPlainLoops(t *testing.T) {
	r, f := rand.New(rand.NewPCG(2, 3)), fileOf(t, nil)
	for round := range 60 {
		size, length := 1+r.IntN(5), 1+r.Int64N(1200)
		want, owned := shared.Pattern(3+4*length), make([][]int64, size)
		refill(t, f, want)
		holes := r.IntN(2)
		for i := range length {
			for _, rank := range slices.Compact([]int{r.IntN(size + holes), r.IntN(20)}) {
				if rank < size && (rank != 1 || holes == 0) {
					owned[rank] = append(owned[rank], i)
					binary.BigEndian.PutUint32(want[3+4*i:], uint32(-i))
				}
			}
		}
		opts := []Option{WithAggregators(1 + r.IntN(6)), WithStripeSize(10 + r.Int64N(1<<r.IntN(15))), WithStrategy(TwoPhase)}[:2+r.IntN(2)]
		errs := onRanks(t, size, func(ctx context.Context, c comm.Comm) error {
			filetype, _ := datatype.IndexedBlock(1, owned[c.Rank()], datatype.Long)
			v, err := New(f, 3, datatype.Long, filetype, datatype.External32, opts...)
			if err != nil {
				return err
			}
			src := zeroed(parse(t, "resized(long,0,16)"), filetype.Elements())
			dst := zeroed(src.Type, src.Count)
			for k, i := range owned[c.Rank()] {
				binary.NativeEndian.PutUint64(src.Data[16*k:], uint64(-i))
			}
			written, writeErr := v.WriteAll(ctx, c, src, 0)
			read, readErr := v.ReadAll(ctx, c, dst, 0)
			assert.Equal(t, []int64{8 * src.Count, 8 * src.Count}, []int64{written, read}, round)
			assert.True(t, bytes.Equal(src.Data, dst.Data), round)
			return errors.Join(writeErr, readErr)
		})
		require.NoError(t, errors.Join(errs...), round)
		require.True(t, bytes.Equal(want, contents(t, f)), round)
	}
}

// Long blocks whose lengths add up to their span may still overlap and leave a hole.
func TestTwoPhasesKeepTheHolesBetweenLongBlocks(t *testing.T) {
	const block = 2 * listedBlock
	f := fileOf(t, nil)
	for _, second := range []int64{block, block - 1, block + 1, 0} {
		want := shared.Pattern(4 * block)
		refill(t, f, want)
		starts := [][]int64{{0, 2 * block}, {second, 3 * block}}
		for _, start := range slices.Concat(starts...) {
			clear(want[start:][:block])
		}
		errs := onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
			own := starts[c.Rank()]
			v := byteView(t, f, 0, fmt.Sprintf("hindexed_block(%d,[%d,%d],byte)", block, own[0], own[1]), WithStrategy(TwoPhase))
			_, err := v.WriteAll(ctx, c, raw(make([]byte, 2*block)), 0)
			return err
		})
		require.NoError(t, errors.Join(errs...))
		assert.True(t, bytes.Equal(want, contents(t, f)), "rank 1 starts at %d", second)
	}
}

type disjointFile struct{ *mmapio.File }

func (disjointFile) RanksAreDisjoint() {}

// The messages here are long enough to be moved in several pieces.
func TestTwoPhasesMoveLongMessages(t *testing.T) {
	const block, blocks = 100, 4000
	r, f := rand.New(rand.NewPCG(2, 4)), fileOf(t, nil)
	for _, storage := range []Storage{f, disjointFile{f}} {
		for _, period := range []int{2 * block, 2*block + 1} { // the second leaves holes
			want := shared.Pattern(int64(blocks * period))
			refill(t, f, want)
			var own [2][]byte
			for i := range 2 * block * blocks {
				value := byte(r.Uint32())
				want[i/(2*block)*period+i%(2*block)] = value
				own[i/block%2] = append(own[i/block%2], value)
			}
			errs := onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
				filetype := fmt.Sprintf("resized(contiguous(%d,byte),0,%d)", block, period)
				v := byteView(t, storage, int64(c.Rank()*block), filetype, WithStrategy(TwoPhase))
				got := make([]byte, block*blocks)
				_, writeErr := v.WriteAll(ctx, c, raw(own[c.Rank()]), 0)
				_, readErr := v.ReadAll(ctx, c, raw(got), 0)
				assert.True(t, bytes.Equal(own[c.Rank()], got), "%T, period %d", storage, period)
				return errors.Join(writeErr, readErr)
			})
			require.NoError(t, errors.Join(errs...))
			assert.True(t, bytes.Equal(want, contents(t, f)), "%T, period %d", storage, period)
		}
	}
}

func TestAFiletypeTooLongToSendIsMovedRankByRank(t *testing.T) {
	everyOther := parse(t, "resized(byte,0,2)")
	tower := everyOther
	for range 30 {
		var err error
		tower, err = datatype.Record(datatype.Field{Name: "a", Type: tower}, datatype.Field{Name: "b", Type: tower})
		require.NoError(t, err)
	}
	f := fileOf(t, nil)
	errs := onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
		v, err := New(f, int64(c.Rank()), datatype.Byte, []*datatype.Type{everyOther, tower}[c.Rank()], datatype.Native, WithStrategy(TwoPhase))
		if err != nil {
			return err
		}
		own, got := []byte([]string{"ace", "bdf"}[c.Rank()]), make([]byte, 3)
		_, writeErr := v.WriteAll(ctx, c, raw(own), 0)
		_, readErr := v.ReadAll(ctx, c, raw(got), 0)
		assert.Equal(t, own, got)
		return errors.Join(writeErr, readErr)
	})
	require.NoError(t, errors.Join(errs...))
	assert.Equal(t, "abcdef", string(contents(t, f)))
}

func cyclicView(t *testing.T, f Storage, c comm.Comm, block int, opts ...Option) *View {
	return byteView(t, f, int64(c.Rank()*block), fmt.Sprintf("resized(contiguous(%d,byte),0,%d)", block, block*c.Size()), opts...)
}

func TestWhenRanksPool(t *testing.T) {
	needLocalFiles(t)
	local := fileOf(t, nil)
	remote := hooked{local, func(int64) error { return nil }}
	for _, c := range []struct {
		storage      Storage
		ranks, block int
		want         Report
	}{
		{remote, 4, 8, Report{TwoPhase, 4, 256 << 10}},
		{remote, 4, 128 << 10, Report{Vectored, 2, 256 << 10}},
		{local, 4, 8, Report{Strategy: Mapped}},
		{local, 20, 8, Report{TwoPhase, 4, 256 << 10}},
	} {
		errs := onRanks(t, c.ranks, func(ctx context.Context, group comm.Comm) error {
			var got Report
			v := cyclicView(t, c.storage, group, c.block, WithStripeSize(64<<10), WithAggregators(20), WithReport(func(r Report) { got = r }))
			_, err := v.WriteAll(ctx, group, raw(make([]byte, 256<<10)), 0)
			if got.Strategy == Mapped {
				got = Report{Strategy: Mapped}
			}
			assert.Equal(t, c.want, got)
			return err
		})
		require.NoError(t, errors.Join(errs...))
	}
}

func TestNoRankIsTheSoleWriter(t *testing.T) {
	storage := hooked{fileOf(t, nil), func(int64) error { return nil }}
	errs := onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
		v := byteView(t, storage, int64(c.Rank()), "resized(byte,0,100)", WithSoleWriter(),
			WithReport(func(r Report) { assert.Equal(t, Report{Vectored, 50, 50}, r) }))
		_, err := v.WriteAll(ctx, c, raw(make([]byte, 50)), 0)
		return err
	})
	require.NoError(t, errors.Join(errs...))
}

func TestRoundsSkipEmptyStretches(t *testing.T) {
	f := fileOf(t, nil)
	errs := onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
		v := byteView(t, f, int64(c.Rank()), "hvector(2,1,100000000000,byte)", WithStrategy(TwoPhase), WithStripeSize(16))
		_, err := v.WriteAll(ctx, c, raw([]byte{1, 'a' + byte(c.Rank())}), 0)
		return err
	})
	require.NoError(t, errors.Join(errs...))
	got := make([]byte, 2)
	_, err := f.ReadAt(got, 100000000000)
	require.NoError(t, err)
	assert.Equal(t, "ab", string(got))
}

// sizedHook is hooked, and tells its size.
type sizedHook struct {
	hooked
	size int64
}

func (s sizedHook) Size() int64 { return s.size }

func TestOneFailureReachesEveryRank(t *testing.T) {
	const size = 3 << 10
	f, broken := fileOf(t, make([]byte, size)), errors.New("bad sector")
	calls := []func(*View, context.Context, comm.Comm, segment.Buffer, int64) (int64, error){(*View).ReadAll, (*View).WriteAll}
	for _, call := range calls {
		for _, s := range []Strategy{TwoPhase, Vectored} {
			for _, want := range []error{broken, context.Canceled, ErrInvalid} {
				for _, from := range []int64{0, size / 2, size - 256} {
					errs := onRanks(t, 3, func(outer context.Context, c comm.Comm) error {
						ctx, cancel := context.WithCancel(outer)
						defer cancel()
						var offset int64
						if c.Rank() == 2 && errors.Is(want, ErrInvalid) {
							offset = -1
						}
						storage := sizedHook{hooked{f, func(off int64) error {
							if c.Rank() == 2 && off >= from && errors.Is(want, context.Canceled) {
								cancel()
							} else if c.Rank() == 2 && off >= from {
								return broken
							}
							return nil
						}}, size}
						v := cyclicView(t, storage, c, 8, WithStrategy(s), WithStripeSize(256))
						n, err := call(v, ctx, c, raw(make([]byte, size/3)), offset)
						assert.Zero(t, n)
						_, next := cyclicView(t, f, c, 8).ReadAll(outer, c, raw(make([]byte, 64)), 0)
						assert.NoError(t, next, "the group is still fit for use")
						return err
					})
					require.ErrorIs(t, errs[0], want)
					assert.ErrorContains(t, errs[0], "rank 2: ")
					assert.Equal(t, []error{errs[0], errs[0], errs[0]}, errs)
				}
			}
		}
	}
}

func TestRanksInDifferentCalls(t *testing.T) {
	f := fileOf(t, nil)
	for _, err := range onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
		call := cyclicView(t, f, c, 8).ReadAll
		if c.Rank() == 1 {
			call = cyclicView(t, f, c, 8).WriteAll
		}
		_, err := call(ctx, c, raw(make([]byte, 8)), 0)
		return err
	}) {
		assert.ErrorContains(t, err, "different collective calls")
	}
}
