package durable

import (
	"math/rand/v2"
	"testing"
)

// A supervisor may restart a process, and so change its state, while its turn is under way.
func TestALongTurnCountsOnlyForItsOwnStateAndMail(t *testing.T) {
	s := &simulation{Rand: rand.New(rand.NewPCG(0, 0)), store: &memoryStore{}, defect: func(*memoryStore, *Node) {}}
	n := s.boot("b")
	run := func(state, message string, ends bool) [][]turn {
		n.hasEnded = func(j *job) bool { <-j.ended; return ends }
		r := n.newRound(Agenda{
			Ready: []Row{{Name: "Tally", Kind: "Tally", State: []byte(`{"n":"` + state + `"}`)}},
			Mail:  []Mail{{Process: "Tally", Position: 1, Body: []byte(`{"n":"` + message + `"}`)}},
		})
		if err := r.runHandlers(); err != nil {
			t.Fatal(err)
		}
		return r.turns
	}
	for _, c := range []struct{ state, message, sum string }{{"5", "1", "6"}, {"0", "1", "1"}, {"5", "2", "7"}} {
		if turns := run("5", "1", false); len(turns) > 0 {
			t.Fatal("a round has a turn that has not ended")
		}
		begun := n.unfinished["Tally"]
		got := &run(c.state, c.message, true)[0][0]
		if sum := string(n.program.Tagged(got.effects[0].Value)); sum != `{"n":"`+c.sum+`"}` {
			t.Errorf("%s and %s make %s", c.state, c.message, sum)
		}
		if isKept := got == &begun.turns[0]; isKept != (c.sum == "6") {
			t.Errorf("with %s and %s, whether the turn is kept is %v", c.state, c.message, isKept)
		}
	}
}
