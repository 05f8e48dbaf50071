package display

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/lazyregexp"
)

var byteUnits = []string{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}

// Bytes spells out a size, to about three digits.
func Bytes(n int64) string {
	if n < 1024 {
		return Count(n, "byte")
	}
	size, unit := float64(n)/1024, 0
	for size >= 1023.95 {
		size, unit = size/1024, unit+1
	}
	return fmt.Sprintf("%.1f %s", size, byteUnits[unit])
}

// ParseBytes reads a size such as 4096, 64K, 1.5GiB or 20GB. Only the units
// that end in B without an i, such as GB, are powers of 1000.
func ParseBytes(text string) (int64, error) {
	pattern := lazyregexp.New(`^(\d{1,19}(?:\.\d{1,19})?) ?(?:([KMGTP])(IB|B)?|B)?$`)
	if parts := pattern.FindStringSubmatch(strings.ToUpper(text)); parts != nil {
		size, _ := new(big.Rat).SetString(parts[1])
		base := big.NewRat(1024, 1)
		if parts[3] == "B" {
			base = big.NewRat(1000, 1)
		}
		for range strings.Index("KMGTP", parts[2]) + len(parts[2]) {
			size.Mul(size, base)
		}
		if size.IsInt() && size.Num().IsInt64() {
			return size.Num().Int64(), nil
		}
	}
	return 0, fmt.Errorf("expected a number of bytes, such as 4096, 64KiB or 20GB, but got %q", text)
}

// Count spells out a number of things: "1 row", "16,200 rows".
func Count(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Thousands(n) + " " + noun + "s"
}

// Thousands prints n with commas between groups of three digits.
func Thousands(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
