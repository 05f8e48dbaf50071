//go:build amd64 && !purego

package rice

import "golang.org/x/sys/cpu"

// Every processor with BMI2 also has LZCNT.
var accelerated = cpu.X86.HasBMI2
