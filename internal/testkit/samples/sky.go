package main

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
)

// skyCards place a grid of pixels on the cluster, in the tangent projection.
func skyCards(width, height int, step float64) []string {
	return []string{
		text("CTYPE1", "RA---TAN"), number("CRVAL1", "150.0"), number("CRPIX1", float64(width+1)/2), number("CDELT1", -step),
		text("CTYPE2", "DEC--TAN"), number("CRVAL2", "20.0"), number("CRPIX2", float64(height+1)/2), number("CDELT2", step),
		text("RADESYS", "ICRS"),
	}
}

// skyImage returns an image of the cluster, compressed with Rice in tiles of one row.
func skyImage() []byte {
	const width, height, step = 160, 120, 0.01
	random, stars := rand.New(rand.NewPCG(3, 4)), cluster()
	var descriptors [][2]int32
	var heap []byte
	for y := range height {
		row := make([]int16, width)
		for x := range row {
			counts := 100 + 3*random.NormFloat64()
			for _, s := range stars {
				east, north := (s.RA-150)*math.Cos(s.Dec*math.Pi/180), s.Dec-20
				dx, dy := float64(x)-(width-1)/2.0+east/step, float64(y)-(height-1)/2.0-north/step
				if square := dx*dx + dy*dy; square < 36 {
					counts += 20 * math.Sqrt(float64(s.Flux[1])) * math.Exp(-square/2)
				}
			}
			row[x] = int16(counts)
		}
		tile := rice(row)
		descriptors, heap = append(descriptors, [2]int32{int32(len(tile)), int32(len(heap))}), append(heap, tile...)
	}
	cards := []string{
		text("XTENSION", "BINTABLE"), number("BITPIX", 8), number("NAXIS", 2), number("NAXIS1", 8), number("NAXIS2", height),
		number("PCOUNT", len(heap)), number("GCOUNT", 1), number("TFIELDS", 1), text("TTYPE1", "COMPRESSED_DATA"), text("TFORM1", "1PB"),
		number("ZIMAGE", "T"), number("ZBITPIX", 16), number("ZNAXIS", 2), number("ZNAXIS1", width), number("ZNAXIS2", height),
		number("ZTILE1", width), number("ZTILE2", 1), text("ZCMPTYPE", "RICE_1"),
		text("ZNAME1", "BLOCKSIZE"), number("ZVAL1", riceBlock), text("ZNAME2", "BYTEPIX"), number("ZVAL2", 2),
		text("EXTNAME", "SCI"), text("BUNIT", "count"),
	}
	data := padded(append(bigEndian(descriptors), heap...), 0)
	return bytes.Join([][]byte{emptyPrimary(), header(append(cards, skyCards(width, height, step)...)...), data}, nil)
}

const riceBlock = 32

// rice codes a tile with the same split in every block.
func rice(pixels []int16) (stream []byte) {
	const split = 4
	written := 0
	put := func(x, bits int) {
		for bits--; bits >= 0; bits-- {
			if written%8 == 0 {
				stream = append(stream, 0)
			}
			stream[written/8] |= byte(x>>bits&1) << (7 - written%8)
			written++
		}
	}
	last := int(pixels[0])
	put(last, 16)
	for block := range slices.Chunk(pixels, riceBlock) {
		put(split+1, 4)
		for _, pixel := range block {
			difference := int(pixel) - last
			folded := difference<<1 ^ difference>>16
			put(1, folded>>split+1)
			put(folded, split)
			last = int(pixel)
		}
	}
	return stream
}

// lineCube returns a cube of a spectral line, whose frequency shifts from east to west.
func lineCube() []byte {
	const width, height, channels = 12, 10, 16
	var pixels []float32
	for channel := range channels {
		for y := range height {
			for x := range width {
				dx, dy := float64(x)-5.5, float64(y)-4.5
				shift := float64(channel) - 7.5 - dx/2
				pixels = append(pixels, float32(math.Round(1000*math.Exp(-shift*shift/8-(dx*dx+dy*dy)/20))/100))
			}
		}
	}
	cards := slices.Concat([]string{
		number("SIMPLE", "T"), number("BITPIX", -32), number("NAXIS", 3), number("NAXIS1", width), number("NAXIS2", height), number("NAXIS3", channels),
		text("EXTNAME", "LINE"), text("BUNIT", "K"),
	}, skyCards(width, height, 0.1), []string{
		text("CTYPE3", "FREQ"), text("CUNIT3", "MHz"), number("CRVAL3", "1418.0"), number("CRPIX3", "1.0"), number("CDELT3", 0.25),
	})
	return append(header(cards...), padded(bigEndian(pixels), 0)...)
}
