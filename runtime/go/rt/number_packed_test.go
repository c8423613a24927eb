package rt

import (
	"math"
	"math/rand/v2"
	"testing"
)

// landmarks are the doubles at which a routine changes its path, with their neighbours, and some drawn from a seed.
func landmarks() []float64 {
	sizes := []float64{
		0, 5e-324, 0.1, 0.5, 1, 2, 3, 10, 1 << 26, 94906265, 1 << 31, 1 << 52, 1 << 53, (1 << 53) / 3, 1 << 63, 1e300,
		math.MaxFloat64, math.Inf(1),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		sizes = append(sizes, float64(random.Int64()>>random.IntN(63)), math.Float64frombits(random.Uint64()>>1))
	}
	all := []float64{math.NaN()}
	for _, size := range sizes {
		for _, x := range []float64{size, size - 1, size + 1, math.Nextafter(size, 0), math.Nextafter(size, math.Inf(1))} {
			all = append(all, x, -x)
		}
	}
	return all
}

func TestPackingKeepsEveryDouble(t *testing.T) {
	for _, x := range landmarks() {
		if got := Unpack(Pack(x)); !NumberSame(got, x) {
			t.Errorf("%v unpacks as %v", x, got)
		}
		if isPlain := InRange(x, -lastPlain, lastPlain) && !NumberSame(x, NegativeZero()); isPlain && Pack(x) != int64(x) {
			t.Errorf("%v packs as %d", x, Pack(x))
		}
	}
}

func isOrdered(x float64) bool { return math.IsNaN(x) || IsWhole(x) && !NumberSame(x, NegativeZero()) }

func TestCheckedRoutinesAgreeWithDoubles(t *testing.T) {
	all := landmarks()
	for _, x := range all {
		for _, y := range all {
			a, b := Pack(x), Pack(y)
			got := [...]int64{
				CheckedPlus(a, b), CheckedMinus(a, b), CheckedTimes(a, b), CheckedDivide(a, b), CheckedModulo(a, b),
			}
			want := [...]int64{Pack(x + y), Pack(x - y), Pack(Times(x, y)), Pack(Divide(x, y)), Pack(Modulo(x, y))}
			if got != want {
				t.Fatalf("arithmetic on %v and %v gives %v, not %v", x, y, got, want)
			}
			if float64(b) == y && math.Abs(y) <= lastPlain && CheckedScale(a, b) != want[2] {
				t.Fatalf("%v scaled by %v is %v", x, y, Unpack(CheckedScale(a, b)))
			}
			order := [...]bool{CheckedLess(a, b), CheckedAtMost(a, b), CheckedGreater(a, b), CheckedAtLeast(a, b), a == b}
			if order != [...]bool{x < y, x <= y, x > y, x >= y, NumberSame(x, y)} {
				t.Fatalf("%v and %v compare as %v", x, y, order)
			}
			whole := [...]bool{WholeLess(a, b), WholeAtMost(a, b), WholeGreater(a, b), WholeAtLeast(a, b), a == b}
			if isOrdered(x) && isOrdered(y) && whole != order {
				t.Fatalf("%v and %v are packed out of order", x, y)
			}
			if a >= 0 && b >= 0 && UnsignedPlus(a, b) != want[0] {
				t.Fatalf("%v plus %v is %v", x, y, Unpack(UnsignedPlus(a, b)))
			}
		}
	}
}

func TestModuloAgreesWithTheLibrary(t *testing.T) {
	all := landmarks()
	for _, x := range all {
		for _, y := range all {
			for _, a := range []float64{x, x * y} {
				if got, want := Modulo(a, y), unsigned(math.Mod(a, y)); !NumberSame(got, want) {
					t.Fatalf("%v modulo %v is %v, not %v", a, y, got, want)
				}
			}
		}
	}
}
