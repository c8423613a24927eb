package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// Verdict answers a request to check a run. Unless it is OK, it has only a code and a message.
type Verdict struct {
	OK, Passed    bool
	Code, Message string
	// Seeds were tried and gave Results distinct results, the last of them first at the seed Newest.
	Seeds, Results, Newest int64
	Notes                  []string
	// Expectation is the position, from 1, of the one that broke.
	Expectation int64
	// Seed broke it and gave the one value of Actual. It is nil if no seed gave the values of Expected.
	Seed             *int64
	Expected, Actual []Value
}

// ParseVerdict reads one line of a runner's output.
func ParseVerdict(line []byte) (Verdict, error) {
	r := reader{decoder: json.NewDecoder(bytes.NewReader(line))}
	var v Verdict
	counts := map[string]*int64{"seeds": &v.Seeds, "results": &v.Results, "newest": &v.Newest, "expectation": &v.Expectation}
	r.expect('{')
	for r.more() {
		switch key := r.text(); key {
		case "ok":
			v.OK = r.token() == true
		case "passed":
			v.Passed = r.token() == true
		case "run":
			r.text()
		case "code":
			v.Code = r.text()
		case "message":
			v.Message = r.text()
		case "seed":
			v.Seed = new(r.integer())
		case "seeds", "results", "newest", "expectation":
			*counts[key] = r.integer()
		case "expected":
			v.Expected = r.items()
		case "actual":
			v.Actual = r.items()
		case "notes":
			for r.expect('['); r.more(); {
				v.Notes = append(v.Notes, r.text())
			}
			r.expect(']')
		default:
			r.reject(key)
		}
	}
	r.expect('}')
	if r.err != nil {
		return Verdict{}, fmt.Errorf("the runner's verdict is malformed: %w", r.err)
	}
	return v, nil
}

func (r *reader) integer() int64 {
	digits := r.text()
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		r.reject(digits)
	}
	return n
}
