package tests

import (
	"strings"
	"testing"
)

// The tree shares its halves, so it is small to make, and has too many leaves for any test to walk.
const sharedTree = `// surface: en
type «Tree» of «A»
  variant «Leaf» contains value: «A»
  variant «Fork» contains left: «Tree» of «A», right: «Tree» of «A»
total function «Grown» accepts levels: nat, tree: «Tree» of nat returns «Tree» of nat
  if levels is at most 0 then tree else «Grown» of (levels minus 1) and (variant «Fork» {left = tree, right = tree})
total function «Vast» returns «Tree» of nat
  «Grown» of 60 and (variant «Leaf» {value = 1})
total function «Rightmost» accepts tree: «Tree» of nat returns nat
  match tree
    case «Leaf» {value} then value
    case «Fork» {right} then «Rightmost» of right
total function «Graft» of «A» accepts tree: «Tree» of «A», value: «A» returns «Tree» of «A»
  variant «Fork» {left = tree, right = variant «Leaf» {value}}
total function «Doubled» accepts tree: «Tree» of nat returns «Tree» of nat
  variant «Fork» {left = tree, right = tree}
total function «Changed» accepts change: («Tree» of nat) → («Tree» of nat), tree: «Tree» of nat returns «Tree» of nat
  change of tree
total function «Twice» of «A» accepts change: «A» → «A», value: «A» returns «A»
  change of (change of value)
function «Down» accepts n: nat, next: nat → nat returns nat
  if n is at most 0 then 1 else next of (n minus 1)
function «Again» accepts n: nat returns nat
  «Down» of n and (function «Again»)
function «Main» accepts n: nat returns nat
`

func TestRangesThatAgreeCostNoWalkAndNoTailCall(t *testing.T) {
	for name, body := range map[string]string{
		"a callback":         "«Rightmost» of («Changed» of (function «Doubled») and «Vast»)",
		"a generic callback": "«Rightmost» of («Twice» of (function «Doubled») and «Vast»)",
		"an insertion":       "«Rightmost» of («Graft» of «Vast» and ((«Rightmost» of «Vast») plus n))",
		"a named insertion":  "let tree equals «Graft» of («Graft» of «Vast» and (n plus 2)) and (n plus 1)\n  «Rightmost» of tree",
		"a tail call":        "«Again» of 300000",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, _ := flang(t, 0, "run", saved(t, sharedTree+"  "+body+"\n"), "--function", "Main", "--args", `{"n": 0}`)
			if strings.TrimSpace(out) != "1" {
				t.Errorf("got %q, want 1", out)
			}
		})
	}
}
