package stage1

import (
	"flang/base/diagnostic"
	compiler "flang/stage1/internal"
)

// Swap asks for new code for one running process. A zero bound or migration is not given.
type Swap struct {
	Process, Migration           string
	HandlerBound, MigrationBound int64
	// States are those of the process and of its spawned copies, in tagged JSON.
	States [][]byte
}

// PrepareSwap merges the later entries into the first, in order, and proves that the last of them
// may be swapped in. If it may not, the error is a Failure with the code FLANG_HOTSWAP_REFUSED.
// The tools are as for [PrepareSimulator].
func PrepareSwap(input Input, swap Swap, tools ...string) (Hosted, []diagnostic.Diagnostic, error) {
	order := compiler.SwapOrder{
		Target:         swap.Process,
		HandlerBound:   float64(swap.HandlerBound),
		Migration:      swap.Migration,
		MigrationBound: float64(swap.MigrationBound),
	}
	if swap.MigrationBound > 0 {
		for _, tagged := range swap.States {
			state, err := parseJSON(tagged)
			if err != nil {
				return Hosted{}, nil, &Failure{"FLANG_HOTSWAP_REFUSED", "the state cannot be measured: " + err.Error()}
			}
			order.States = append(order.States, state)
		}
	}
	task := compiler.SwapTask{Settings: executable("vm"), Tools: tools, Order: order}
	product, found, err := perform[compiler.RunProduct](input, task)
	return Hosted{convert(product.Files, fromFile), convert(product.Unproved, fromDiagnostic)}, found, err
}
