package cli

import "testing"

func TestTheHeapStaysWithinItsBudgetWhileItCan(t *testing.T) {
	for megabytes := int64(1); megabytes < 4000; megabytes++ {
		held := megabytes << 20
		growth := growthFor(held)
		if goal := held + held*int64(growth)/100; held <= heapBudget*2/3 && goal > heapBudget {
			t.Errorf("a heap of %d MiB may grow to %d", megabytes, goal>>20)
		}
		if growth < 45 || growth > mostGrowth {
			t.Errorf("a heap of %d MiB may grow by %d percent", megabytes, growth)
		}
	}
}
