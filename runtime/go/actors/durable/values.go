package durable

import (
	"fmt"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// No value is written that is past these, or that the program does not read back. Every node can then
// read what any other has written.
const (
	deepestValue = 250_000
	// largestValue is in bytes. PostgreSQL gives a state and its message, each escaped, in one value of 1 GB.
	largestValue = 240 << 20
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB as tagged JSON", largestValue>>20)

// spell is for a value that has been checked, or has come from the store.
func (n *Node) spell(value engine.Value) []byte { return n.program.Show(value).AppendStored(nil) }

// storable spells a value, if it is within the limits.
func (n *Node) storable(value engine.Value) (body []byte, err error) {
	defer rt.Recover(&err)
	data := n.program.Show(value)
	if data.NestsDeeperThan(deepestValue) {
		return nil, fmt.Errorf("it nests deeper than %d", deepestValue)
	} else if body = data.AppendStored(nil); len(body) > largestValue {
		return nil, errTooLarge
	}
	return body, nil
}

func (n *Node) storableState(kind *engine.Kind, state engine.Value) ([]byte, error) {
	body, err := n.storable(state)
	if err == nil {
		_, err = decode(n.program.Restore, kind, body)
	}
	return body, err
}

// storableMessage takes a nil kind for a value that no process takes.
func (n *Node) storableMessage(kind *engine.Kind, message engine.Value) ([]byte, error) {
	body, err := n.storable(message)
	if err == nil && kind != nil {
		_, err = n.read(kind, body)
	}
	return body, err
}

// checkActions tells why the messages and orders of a turn cannot be stored.
func (n *Node) checkActions(effects []engine.Effect) error {
	size := 0
	for _, effect := range effects {
		if effect.Type == "" {
			continue
		}
		var kind *engine.Kind
		if takers := n.takers[effect.Type]; len(takers) > 0 && effect.Act != engine.Request {
			kind = n.program.KindNamed(takers[0])
		}
		body, err := n.storableMessage(kind, effect.Value)
		if size += len(body); err != nil {
			return err
		} else if size > largestValue {
			return errTooLarge
		}
	}
	return nil
}

// storableResponse puts a failure in the place of a response that is too large.
func storableResponse(response *rt.Wire) *rt.Wire {
	if len(response.AppendStored(nil)) <= largestValue {
		return response
	}
	failure := rt.WireWith(rt.NewWireVariant("Сбой"), "код", rt.TextToWire(rt.NewText("FLANG_STORE")))
	return rt.WireWith(failure, "сообщение", rt.TextToWire(rt.NewText("a store cannot hold the answer: "+errTooLarge.Error())))
}

func decode(check func(*engine.Kind, *rt.Wire) (engine.Value, error), kind *engine.Kind, body []byte) (engine.Value, error) {
	data, err := rt.DecodeTagged(body)
	if err != nil {
		return nil, err
	}
	return check(kind, data)
}

func (n *Node) read(kind *engine.Kind, body []byte) (engine.Value, error) {
	return decode(n.program.Admit, kind, body)
}

func (n *Node) restore(kind *engine.Kind, row Row) (engine.Value, error) {
	state, err := decode(n.program.Restore, kind, row.State)
	if err != nil {
		const advice = "the stored state of «%s» does not fit the program (%v); name a function that converts it with --migrate '%s=FUNCTION'"
		return nil, refusal(advice, row.Name, err, kind.Name)
	}
	return state, nil
}
