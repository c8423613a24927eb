package main

import "fmt"

type account struct {
	owner               string
	balance, operations int
	frozen              bool
}

type bank struct {
	accounts      []account
	fees, refused int
	alerts        []int
}

type requestKind int

const (
	deposit requestKind = iota
	withdraw
	transfer
	review
)

type request struct {
	kind                    requestKind
	account, target, amount int
}

type dice int

func (d *dice) roll(bound int) int {
	*d = dice(draw(int(*d)))
	return int(*d) % bound
}

func bankKernel(n int) int {
	b := bank{accounts: make([]account, 40)}
	for i := range b.accounts {
		b.accounts[i] = account{owner: fmt.Sprint("client ", i+1), balance: 1000}
	}
	random, served := dice(17), 0
	for range n {
		if b.serve(nextRequest(&random)) {
			served++
		}
	}
	sum := mix(mix(mix(0, served), b.fees), b.refused)
	for _, a := range b.accounts {
		sum = mix(sum, a.balance+a.operations+len(a.owner))
	}
	for _, id := range b.alerts {
		sum = mix(sum, id+1)
	}
	return sum
}

func nextRequest(random *dice) request {
	kind := random.roll(100)
	r := request{account: random.roll(40), amount: random.roll(500) + 1}
	switch {
	case kind < 30:
		r.kind = deposit
	case kind < 60:
		r.kind = withdraw
	case kind < 98:
		r.kind, r.target = transfer, random.roll(40)
	default:
		r.kind = review
	}
	return r
}

func (b *bank) serve(r request) bool {
	switch r.kind {
	case deposit:
		return b.post(r.account, r.amount)
	case withdraw:
		return b.post(r.account, -r.amount)
	case transfer:
		if b.accounts[r.target].frozen || !b.post(r.account, -r.amount-1) {
			return false
		}
		b.fees++
		return b.post(r.target, r.amount)
	}
	holder := &b.accounts[r.account]
	holder.frozen = !holder.frozen && holder.balance < 100
	if holder.frozen {
		b.alerts = append(b.alerts, r.account)
	}
	return true
}

func (b *bank) post(id, change int) bool {
	a := &b.accounts[id]
	if a.frozen || a.balance+change < 0 {
		b.refused++
		return false
	}
	a.balance += change
	a.operations++
	return true
}
