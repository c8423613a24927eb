package rt

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func echoProgram() Program {
	echo := func(arguments List[*Wire], _ *Meter) *Wire { return ListToWire(arguments) }
	return Program{Functions: map[string]Entry{"Echo": echo}}
}

func TestRunnerRefusesAmbiguousValues(t *testing.T) {
	for value, want := range map[string]string{
		`{"n":"1","s":"a"}`:                     "CLI",
		`{"n":"1","s":null}`:                    "CLI",
		`{"v":"V","r":[]}`:                      "CLI",
		`{"l":[],"f":[]}`:                       "CLI",
		`{"w":"u8","v":"1","f":[]}`:             "CLI",
		`{"r":[["a",null],["a",null]]}`:         "FLANG_TYPE",
		`{"v":"V","f":[["a",true],["a",true]]}`: "FLANG_TYPE",
	} {
		reply := echoProgram().Reply([]byte(`{"fn":"Echo","args":[` + value + `]}`))
		if !strings.HasPrefix(string(reply), `{"ok":false,"code":"`+want+`"`) {
			t.Errorf("%s: got %s, want the code %s", value, reply, want)
		}
	}
}

// FuzzRunner wants a line of JSON for any request, and that what a runner writes, it reads back.
func FuzzRunner(f *testing.F) {
	f.Add([]byte(`{"fn":"Echo","args":[null,true,{"n":"-0"},{"n":"1e21"},{"s":"я\ud83d"},{"w":"u8","v":"7"}]}`))
	f.Add([]byte(`{"fn":"Echo","args":[{"r":[["a",{"l":[]}]]},{"v":"V","f":[["x",null]]}],"steps":"9","depth":"5"}`))
	f.Add([]byte(`{"example":0}`))
	f.Fuzz(func(t *testing.T, request []byte) {
		line := echoProgram().Reply(request)
		var reply struct {
			OK    bool
			Code  string
			Value struct{ L json.RawMessage }
		}
		if err := json.Unmarshal(line, &reply); err != nil || bytes.ContainsRune(line, '\n') {
			t.Fatalf("the reply %q is not a line of JSON: %v", line, err)
		}
		if !reply.OK {
			if reply.Code != "CLI" && reply.Code != "FLANG_TYPE" && reply.Code != "FLANG_UNKNOWN_NAME" {
				t.Fatalf("unexpected failure %s", line)
			}
			return
		}
		if again := echoProgram().Reply([]byte(`{"fn":"Echo","args":` + string(reply.Value.L) + `}`)); !bytes.Equal(again, line) {
			t.Fatalf("%s reads back as %s", line, again)
		}
	})
}
