package tests

import "testing"

// The scheduler is linked into the program, shares the library with it, and takes functions as values.
func TestTheSchedulerAndAProgramLeaveEachOtherAlone(t *testing.T) {
	t.Parallel()
	printed, _ := flang(t, 0, "test", write(t, "namesakes.flang", `module «World»
  uses «Sequence» as lists

type «Response»
  variant «Failure» contains why: string
  variant «Parsed»

record «Description»
  change: number → number

record «Order»
  «state»: «Description»
  «actions»: list «Action»

process «Clerk»
  state «Description»
  starts with «Start»
  accepts «Response»
  handles «Handle»

supervision «Office»
  process «Clerk» strategy «restart»

total function «Double» accepts n: number returns number
  n times 2

total function «Start» returns «Description»
  «Description» {change = function «Double»}

total function «Handle» accepts kept: «Description», said: «Response» returns «Order»
  let actions equals if ((kept.change) of 2) equals 4 then [variant «stop» {reason = "normal"}] else []
  «Order» {«state» = kept, «actions» = actions}

function «Is ordered» accepts left: number, right: number returns number
  left minus right

function «Sorted» accepts items: list number returns list number
  lists::«Sort» of items and (function «Is ordered»)

run «once»
  seed 1
  given «Clerk» accepts (variant «Parsed»)
  expected «Clerk» strategy «restart» 0
`))
	expectAll(t, printed, "1 passed")
}

func TestProgramsCannotImportTheScheduler(t *testing.T) {
	t.Parallel()
	_, complaint := flang(t, 1, "check", write(t, "curious.flang", "module «Curious»\n  uses «Run loop»\n"))
	expectAll(t, complaint, "FLANG_IMPORT_NOT_FOUND")
}
