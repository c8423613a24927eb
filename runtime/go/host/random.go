package host

import (
	"context"
	entropy "crypto/rand"
	"errors"
	"math/rand/v2"
	"sync/atomic"

	"flang/runtime/go/rt"
)

// dice is the generator mulberry32, whose state is the seed plus a multiple of its stride.
type dice struct{ rolls atomic.Uint32 }

func (d *dice) roll(seed uint32) float64 {
	t := seed + d.rolls.Add(1)*0x6D2B79F5
	t = (t ^ t>>15) * (t | 1)
	t ^= t + (t^t>>7)*(t|61)
	return float64(t^t>>14) / (1 << 32)
}

func (h *Host) randomNumber(context.Context, *rt.Wire) (*rt.Wire, error) {
	value := rand.Float64()
	if h.world.Seed != nil {
		value = h.dice.roll(uint32(*h.world.Seed))
	}
	return variant("Выпало", field{"значение", number(value)}), nil
}

func (h *Host) randomOctets(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	count, err := whole(order, "сколько", 0, 65536)
	if err != nil {
		return nil, err
	}
	if h.world.Seed != nil {
		return nil, errors.New("random octets must be unpredictable, so --seed refuses them")
	}
	data := make([]byte, count)
	_, err = entropy.Read(data)
	return octetsRead(data), err
}
