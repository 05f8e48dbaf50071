package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
)

const stars = 400

type star struct {
	ID       int32
	Name     [8]byte
	RA, Dec  float64
	Mag      float32
	Parallax float32
	Flux     [3]float32
}

// cluster returns the stars of an imaginary cluster.
func cluster() []star {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]star, stars)
	for i := range rows {
		round := func(v, scale float64) float64 { return math.Round(v*scale) / scale }
		s := star{ID: int32(i + 1), RA: round(150+0.4*random.NormFloat64(), 1e5), Dec: round(20+0.3*random.NormFloat64(), 1e5)}
		copy(s.Name[:], fmt.Sprintf("SYN %04d", s.ID))
		s.Mag, s.Parallax = float32(round(17-1.6*random.ExpFloat64(), 100)), float32(round(5+0.2*random.NormFloat64(), 1000))
		for band := range s.Flux {
			s.Flux[band] = float32(round(math.Pow(10, 0.4*(20-float64(s.Mag)))*(0.8+0.2*float64(band)), 10))
		}
		rows[i] = s
	}
	return rows
}

// catalogue returns a FITS table of the cluster's stars.
func catalogue() []byte {
	return bytes.Join([][]byte{emptyPrimary(), tableHeader(), padded(bigEndian(cluster()), 0)}, nil)
}

func emptyPrimary() []byte {
	return header(number("SIMPLE", "T"), number("BITPIX", 8), number("NAXIS", 0), number("EXTEND", "T"))
}

func tableHeader() []byte {
	columns := [][3]string{
		{"id", "J"}, {"name", "8A"}, {"ra", "D", "deg"}, {"dec", "D", "deg"},
		{"mag", "E", "mag"}, {"parallax", "E", "mas"}, {"flux", "3E", "uJy"},
	}
	cards := []string{
		text("XTENSION", "BINTABLE"), number("BITPIX", 8), number("NAXIS", 2), number("NAXIS1", len(bigEndian(star{}))),
		number("NAXIS2", stars), number("PCOUNT", 0), number("GCOUNT", 1), number("TFIELDS", len(columns)),
	}
	for i, c := range columns {
		for j, key := range []string{"TTYPE", "TFORM", "TUNIT"} {
			if c[j] != "" {
				cards = append(cards, text(fmt.Sprint(key, i+1), c[j]))
			}
		}
	}
	return header(append(cards, text("EXTNAME", "STARS"), text("OBJECT", "A synthetic cluster"))...)
}

func number(key string, value any) string { return fmt.Sprintf("%-8s= %20v", key, value) }

func text(key, value string) string { return fmt.Sprintf("%-8s= '%-8s'", key, value) }

func header(cards ...string) (block []byte) {
	for _, card := range append(cards, "END") {
		block = fmt.Appendf(block, "%-80s", card)
	}
	return padded(block, ' ')
}

func padded(b []byte, with byte) []byte {
	const blockSize = 2880
	return append(b, bytes.Repeat([]byte{with}, (blockSize-len(b)%blockSize)%blockSize)...)
}
