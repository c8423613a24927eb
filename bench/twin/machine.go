package main

type opcode int

const (
	opPush opcode = iota
	opLoad
	opStore
	opAdd
	opMultiply
	opRemainder
	opDuplicate
	opPrint
	opJump
	opJumpIfZero
)

// Addresses and targets count from 1.
type instruction struct {
	op      opcode
	operand int
}

type machine struct {
	counter               int
	stack, memory, output []int
}

func machineKernel(n int) int {
	program := []instruction{
		{opLoad, 1}, {opJumpIfZero, 30},
		{opLoad, 2}, {opPush, 48271}, {opMultiply, 0}, {opPush, 2147483647}, {opRemainder, 0},
		{opDuplicate, 0}, {opStore, 2},
		{opPush, 10}, {opRemainder, 0}, {opLoad, 3}, {opAdd, 0}, {opStore, 3},
		{opLoad, 1}, {opPush, -1}, {opAdd, 0}, {opStore, 1},
		{opLoad, 2}, {opPush, 64}, {opRemainder, 0}, {opJumpIfZero, 24}, {opJump, 1},
		{opLoad, 2}, {opLoad, 3}, {opAdd, 0}, {opPrint, 0}, {opJump, 1},
	}
	m := machine{counter: 1, memory: []int{n, 1, 0, 0, 0, 0, 0, 0}}
	for m.counter <= len(program) {
		next := program[m.counter-1]
		m.counter++
		m.execute(next)
	}
	sum := 0
	for _, x := range append(m.output, m.memory...) {
		sum = mix(sum, x)
	}
	return sum
}

func (m *machine) push(value int) { m.stack = append(m.stack, value) }

func (m *machine) pop() int {
	top := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return top
}

func (m *machine) execute(in instruction) {
	switch in.op {
	case opPush:
		m.push(in.operand)
	case opLoad:
		m.push(m.memory[in.operand-1])
	case opStore:
		m.memory[in.operand-1] = m.pop()
	case opAdd:
		m.push(m.pop() + m.pop())
	case opMultiply:
		m.push(m.pop() * m.pop())
	case opRemainder:
		divisor := m.pop()
		m.push(m.pop() % divisor)
	case opDuplicate:
		m.push(m.stack[len(m.stack)-1])
	case opPrint:
		m.output = append(m.output, m.pop())
	case opJump:
		m.counter = in.operand
	case opJumpIfZero:
		if m.pop() == 0 {
			m.counter = in.operand
		}
	}
}
