package vm

// builder makes the code of a primitive from the code of its operands.
type builder func(operands []compiled) compiled

// effect is code with no result.
type effect func(frame)

func (run effect) discarded() func(frame) { return run }

func (run effect) boxed() code[value] {
	return func(f frame) value { run(f); return value{} }
}

// The functions below make a builder of a routine of the Go runtime, by its count of parameters.

func of1[A, R any](routine func(A) R) builder {
	return func(operands []compiled) compiled {
		a := as[A](operands[0])
		return code[R](func(f frame) R { return routine(a(f)) })
	}
}

func of2[A, B, R any](routine func(A, B) R) builder {
	return func(operands []compiled) compiled {
		a, b := as[A](operands[0]), as[B](operands[1])
		return code[R](func(f frame) R { return routine(a(f), b(f)) })
	}
}

func of3[A, B, C, R any](routine func(A, B, C) R) builder {
	return func(operands []compiled) compiled {
		a, b, c := as[A](operands[0]), as[B](operands[1]), as[C](operands[2])
		return code[R](func(f frame) R { return routine(a(f), b(f), c(f)) })
	}
}

func guard2[A, B any](routine func(A, B)) builder {
	return func(operands []compiled) compiled {
		a, b := as[A](operands[0]), as[B](operands[1])
		return effect(func(f frame) { routine(a(f), b(f)) })
	}
}

func guard3[A, B, C any](routine func(A, B, C)) builder {
	return func(operands []compiled) compiled {
		a, b, c := as[A](operands[0]), as[B](operands[1]), as[C](operands[2])
		return effect(func(f frame) { routine(a(f), b(f), c(f)) })
	}
}

func guard4[A, B, C, D any](routine func(A, B, C, D)) builder {
	return func(operands []compiled) compiled {
		a, b, c, d := as[A](operands[0]), as[B](operands[1]), as[C](operands[2]), as[D](operands[3])
		return effect(func(f frame) { routine(a(f), b(f), c(f), d(f)) })
	}
}

// literalOf reads an operand that is always a literal.
func literalOf[T any](operand compiled) T { return as[T](operand)(nil) }
