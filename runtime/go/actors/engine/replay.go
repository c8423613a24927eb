package engine

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"flang/runtime/go/rt"
)

// ErrChecksum is the refusal of a journal that has been edited.
var ErrChecksum = errors.New("lines have been changed, added or left out: the checksum does not fit")

// Replay computes each turn and decision of a journal again, and counts them. Its error names the
// first that differs, or is a [CutOff]. The header is the caller's to check.
func (p *Program) Replay(journal io.Reader) (Replayed, error) {
	r := replayer{Program: p, executor: p.NewExecutor()}
	lines, sum := bufio.NewReader(journal), sha256.New()
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return r.Replayed, err
		}
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\ufeff"))
		decoded, _ := rt.DecodeJSON(line) // What is not JSON is no record.
		record, isRecord := decoded.(map[string]any)
		switch {
		case !isRecord && (isLast || isSpent(lines)):
			return r.Replayed, CutOff{number - 1}
		case !isRecord:
			return r.Replayed, fmt.Errorf("line %d is damaged", number)
		case record["record"] == "end":
			if record["checksum"] != fmt.Sprintf("%x", sum.Sum(nil)) || !isSpent(lines) {
				return r.Replayed, ErrChecksum
			}
			return r.Replayed, nil
		case number > 1 && record["record"] != "answer":
			if recomputed, err := r.verify(record); err != nil {
				return r.Replayed, fmt.Errorf("line %d is damaged: %w", number, err)
			} else if recomputed != nil {
				return r.Replayed, Differs(fmt.Sprintf("the %s on line %d", record["record"], number), line, recomputed)
			}
		}
		sum.Write(append(line, '\n'))
	}
}

// isSpent tells whether nothing but blank lines is left.
func isSpent(lines *bufio.Reader) bool {
	for {
		if next, err := lines.ReadByte(); err != nil || next != '\n' && next != '\r' && next != ' ' {
			return errors.Is(err, io.EOF)
		}
	}
}

type replayer struct {
	*Program
	Replayed
	executor *Executor
}

// verify counts a record that holds. For one that does not, it gives what the record should be.
func (r *replayer) verify(record map[string]any) (recomputed []byte, err error) {
	defer rt.Recover(&err)
	switch kind := r.KindNamed(textOf(record, "kind")); {
	case record["record"] == "decision":
		return r.verifyDecision(record)
	case record["record"] != "turn" || kind == nil:
		return nil, errors.New("it is no record of this program")
	case record["omitted"] != nil:
		r.Omitted++
		return nil, nil
	default:
		return r.verifyTurn(kind, record)
	}
}

func (r *replayer) verifyTurn(kind *Kind, record map[string]any) ([]byte, error) {
	recorded, _ := record["deeds"].([]any)
	agrees := func(recorded any, effect Effect) bool {
		fields, _ := recorded.(map[string]any)
		return r.effectAgrees(kind, fields, effect)
	}
	state, stateErr := r.Restore(kind, rt.ParseStored(record["state"]))
	message, messageErr := r.Admit(kind, rt.ParseStored(record["message"]))
	if err := errors.Join(stateErr, messageErr); err != nil {
		// A value that is out of its range fails a turn at the handler's door, as it fails here.
		if !slices.EqualFunc(recorded, []Effect{{Act: Failed, Name: Code(err)}}, agrees) {
			return nil, err
		}
	} else if effects := r.executor.Turn(kind, state, message); !slices.EqualFunc(recorded, effects, agrees) {
		return r.turnRecord(textOf(record, "process"), kind, state, message, effects), nil
	}
	r.Turns++
	return nil, nil
}

func (r *replayer) effectAgrees(actor *Kind, recorded map[string]any, effect Effect) bool {
	value, wasGiven := recorded["value"]
	switch {
	case recorded["act"] != effect.Act:
		return false
	case textOf(recorded, "name") != effect.Name || textOf(recorded, "kind") != effect.Kind:
		return false
	case effect.Act == After && !valuesAgree(rt.ParseStored(recorded["delay"]), rt.NumberToWire(effect.Delay)):
		return false
	case !wasGiven || !hasValue(effect):
		return wasGiven == hasValue(effect)
	}
	old, fresh := rt.ParseStored(value), r.Show(effect.Value)
	return valuesAgree(old, fresh) || valuesAgree(r.canonical(actor, effect, old), fresh)
}

// canonical gives an effect's recorded value the form in which it would enter the program, as the turn's own
// state and message have done: the fraction 2/4 becomes 1/2.
func (r *replayer) canonical(actor *Kind, effect Effect, data *rt.Wire) *rt.Wire {
	enter, kind := r.Restore, actor
	if at := slices.IndexFunc(r.Kinds, func(k *Kind) bool { return k.MessageType == effect.Type }); at >= 0 {
		enter, kind = r.Admit, r.Kinds[at]
	}
	if value, err := enter(kind, data); err == nil {
		return r.Show(value)
	}
	return data
}

// verifyDecision holds a supervisor to its ruling, which the program has declared. The length of a pause or
// a lease is a release's own choice.
func (r *replayer) verifyDecision(record map[string]any) ([]byte, error) {
	given, _ := record["arguments"].([]any)
	policy, arguments := textOf(record, "policy"), rt.Items(rt.ListFrom(given, rt.ParseStored))
	result, err := r.recompute(policy, arguments)
	switch {
	case err != nil:
		return nil, err
	case valuesAgree(rt.ParseStored(record["result"]), result):
		r.Decisions++
	case policy == judge:
		return decisionRecord(policy, arguments, result), nil
	default:
		r.Retuned++
	}
	return nil, nil
}

func valuesAgree(recorded, recomputed *rt.Wire) bool {
	return rt.WireSame(recorded, recomputed) || Agree(recorded.AppendPlain(nil), recomputed.AppendPlain(nil))
}

// textOf is empty for a key that is left out.
func textOf(record map[string]any, key string) string {
	text, _ := record[key].(string)
	return text
}
