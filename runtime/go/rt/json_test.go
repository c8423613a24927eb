package rt

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func FuzzDecodeJSONAgreesWithPackageJSON(f *testing.F) {
	for _, text := range []string{
		``, ` 1 `, `-0`, `1e999`, `01`, `1 2`, `nul`, `[]`, `[,]`, `[1,]`, `[1 2]`, `[1}`, `[[`, `{}`, `{"a"}`, `{"a":}`, `{1:2}`,
		`{"a":1,}`, `{"a":1,"a":[true , null]}`, `{"a":1}}`, `"я\u0000\ud83d\ude00\""`, `"\`, `"\x"`, `"a`, "\"\n\"", "\"\xff\"", `"a""b"`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want any
		wantErr := json.Unmarshal(text, &want)
		got, err := DecodeJSONWithin(text, 10_000)
		if errors.Is(err, ErrNotUnicode) {
			t.Skip()
		} else if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v and %v, want %#v and %v", text, got, err, want, wantErr)
		}
	})
}

func TestDecodeJSONChangesNoText(t *testing.T) {
	for text, want := range map[string]error{
		`"\ud83d\ude00 \ufffd \\ud83d"`: nil, "\"\ufffd\"": nil, "\"\xff\"": ErrNotUnicode, `{"\ud83d":1}`: ErrNotUnicode,
		`"\ude00\ud83d"`: ErrNotUnicode, `"\ud83d\n"`: ErrNotUnicode, `["\ud83d\ud83d\ude00"]`: ErrNotUnicode,
	} {
		if _, err := DecodeJSON([]byte(text)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func TestOnlyAStorePacksBytes(t *testing.T) {
	data := bytes.Repeat([]byte{0, 255, 7}, 5000)
	value := WireWith(NewWireRecord(), "data", OctetsToWire(data))
	stored := value.AppendStored(nil)
	if back, err := DecodeTagged(stored); err != nil || !WireSame(back, value) || len(stored) > 2*len(data) {
		t.Errorf("%d bytes take %d, and come back with %v", len(data), len(stored), err)
	}
	reply := echoProgram().Reply([]byte(`{"fn":"Echo","args":[` + string(stored) + `]}`))
	if !bytes.Contains(reply, []byte(`"CLI"`)) || bytes.Contains(value.AppendTagged(nil), []byte(`"b"`)) {
		t.Errorf("the runner protocol has packed bytes: %.100s", reply)
	}
}

func TestTaggedValuesNestUpToTheLimit(t *testing.T) {
	chain := func(depth int) string {
		return strings.Repeat(`{"v":"L","f":[["r",`, depth) + "null" + strings.Repeat("]]}", depth)
	}
	deepest := []byte(chain(MaxDepth))
	value, err := DecodeTagged(deepest)
	if err != nil || !value.NestsDeeperThan(MaxDepth-1) || value.NestsDeeperThan(MaxDepth) || !bytes.Equal(value.AppendTagged(nil), deepest) {
		t.Errorf("the deepest value does not come back: %v", err)
	}
	for _, text := range []string{chain(MaxDepth + 1), strings.Repeat("[", 4*MaxDepth)} {
		if _, err := DecodeTagged([]byte(text)); err == nil || !strings.Contains(err.Error(), "nests deeper") {
			t.Errorf("past the limit: %v", err)
		}
	}
	reply := echoProgram().Reply([]byte(`{"fn":"Echo","args":[` + chain(20_000) + `]}`))
	if string(reply) != `{"ok":true,"value":{"l":[`+chain(20_000)+`]}}` {
		t.Errorf("a runner answers a deep argument with %.100s", reply)
	}
}
