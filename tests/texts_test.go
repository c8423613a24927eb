package tests

import (
	"testing"

	"flang/internal/toolchain"
	"flang/stage1"
)

const textStress = "tests/testdata/texts.flang"

// The VM runs the program as it is written, so it makes every string that a builder spares.
func TestEveryTargetKeepsOldStrings(t *testing.T) {
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) {
		t.Parallel()
		compareOptimised(t, target.Name, target, textStress, 40, true)
	})
}

func TestTextBuildersAreLinear(t *testing.T) {
	for _, target := range []string{"go", "c"} {
		emitProgram(t, textStress, true, stage1.EmitOptions{Target: target, Runner: true, API: true})
	}
}
