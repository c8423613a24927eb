package durable

import (
	"fmt"
	"slices"

	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
)

// review is the check of a store's contents against the program, before the node takes its place. It
// covers the node's own states and everybody's mail, since a node writes to every mailbox. A row that is
// not tagged JSON is damaged and fits no program, so it is left for a round to set aside.
type review struct {
	node      *Node
	converted Conversions
}

func refusal(format string, args ...any) error {
	return &rt.Failure{Code: "FLANG_STORE", Message: fmt.Sprintf(format, args...)}
}

func (n *Node) review(contents Contents) (Conversions, error) {
	var declared []string
	for _, kind := range n.program.Kinds {
		declared = append(declared, kind.Name)
		var err error
		if n.initial[kind], err = n.storableState(kind, kind.Initial); err != nil {
			return Conversions{}, refusal("a store cannot hold the initial state of «%s»: %v", kind.Name, err)
		}
	}
	v := &review{node: n}
	err := contents.Named(declared, func(row Row) error {
		if row.Kind != row.Name {
			return refusal("the program declares «%s», and the store has a spawned process of that name", row.Name)
		}
		return nil
	})
	if err == nil {
		err = contents.Processes(n.kinds, v.state)
	}
	if err == nil {
		err = contents.Mail(declared, v.mail)
	}
	if err == nil {
		err = contents.Waits(v.wait)
	}
	return v.converted, err
}

func (v *review) state(row Row) error {
	n, kind := v.node, v.node.program.KindNamed(row.Kind)
	_, err := n.restore(kind, row)
	function := n.options.Migrations[kind]
	if err == nil || function == "" {
		return err
	}
	var state engine.Value
	data, err := n.convert(function, row.State)
	if err == nil {
		state, err = n.program.Restore(kind, data)
	}
	if err == nil {
		row.State, err = n.storableState(kind, state)
	}
	if err != nil {
		return refusal("«%s» cannot convert the stored state of «%s», so none is changed: %v", function, row.Name, err)
	}
	v.converted.States = append(v.converted.States, row)
	return nil
}

func (v *review) mail(kind string, m Mail) (err error) {
	m.Body, err = v.message(v.node.program.KindNamed(kind), m.Body)
	if err != nil {
		return refusal("a stored message for «%s» (position %d of flang.mail) %v", m.Process, m.Position, err)
	} else if m.Body != nil {
		v.converted.Mail = append(v.converted.Mail, m)
	}
	return nil
}

// wait passes a timer or an order that could not have reached its addressee under the old program either.
func (v *review) wait(addresseeKind string, w Wait) (err error) {
	program, takers := v.node.program, w.Takers
	if slices.Contains(takers, addresseeKind) {
		takers = []string{addresseeKind}
	} else if addresseeKind != "" {
		return nil
	}
	for _, taker := range takers {
		kind := program.KindNamed(taker)
		switch {
		case w.Owner != "":
			if program.KindNamed(w.OwnerKind) == nil || kind != nil && kind.MessageType == program.AnswerType {
				return nil
			}
			err = refusal("«%s» no longer takes the answer to a stored order of «%s» (id %d of flang.waits); "+
				"let the old program finish the order, or delete it", w.To, w.Owner, w.ID)
		case kind != nil:
			body, misfit := v.message(kind, w.Body)
			if misfit == nil {
				if w.Body = body; body != nil {
					v.converted.Timers = append(v.converted.Timers, w)
				}
				return nil
			}
			err = refusal("a stored timer for «%s» (id %d of flang.waits) %v", w.To, w.ID, misfit)
		}
	}
	return err
}

// message gives the new body of a message that needs one. Its error ends a sentence about the message.
func (v *review) message(kind *engine.Kind, body []byte) ([]byte, error) {
	n, function := v.node, v.node.options.MessageMigrations[kind]
	data, err := rt.DecodeTagged(body)
	if err != nil {
		return nil, nil
	} else if _, err = n.program.Admit(kind, data); err == nil {
		return nil, nil
	} else if function == "" {
		const advice = "does not fit the program (%v); name a function that converts it with --migrate-messages '%s=FUNCTION'"
		return nil, fmt.Errorf(advice, err, kind.Name)
	}
	var message engine.Value
	if data, err = n.convert(function, body); err == nil {
		message, err = n.program.Admit(kind, data)
	}
	if err == nil {
		body, err = n.storableMessage(kind, message)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be converted by «%s», so none is changed: %v", function, err)
	}
	return body, nil
}

func (n *Node) convert(function string, body []byte) (*rt.Wire, error) {
	data, err := rt.DecodeTagged(body)
	if err != nil {
		return nil, err
	}
	return n.program.Call(function, data)
}
