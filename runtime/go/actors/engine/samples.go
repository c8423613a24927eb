package engine

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"flang/runtime/go/rt"
)

// The ring of samples, and how many it takes in a second of each kind and of each policy.
const (
	ringSize          = 4096
	messagesPerSecond = 8
	callsPerSecond    = 16
	// largestSample bounds the values of one in bytes, and so the ring at some 16 MiB.
	largestSample = 4096
)

type sample struct {
	Time      time.Time         `json:"time"`
	Kind      string            `json:"kind,omitzero"`
	Message   json.RawMessage   `json:"message,omitzero"`
	Policy    string            `json:"policy,omitzero"`
	Arguments []json.RawMessage `json:"arguments,omitzero"`
	Result    json.RawMessage   `json:"result,omitzero"`
	// TooLarge stands for the values.
	TooLarge bool `json:"too_large,omitzero"`
}

type ring struct {
	lock    sync.Mutex
	samples []sample
	next    int
	// taken counts the samples of this second by their source.
	second int64
	taken  map[string]int
}

// SampleTurn notes how long one message waited, and how long its turn took.
func (t *Telemetry) SampleTurn(kind *Kind, message Value, waited, took time.Duration) {
	t.waitTime.WithLabelValues(kind.Name).Observe(waited.Seconds())
	t.turnTime.WithLabelValues(kind.Name).Observe(took.Seconds())
	if !t.ring.wants("kind "+kind.Name, messagesPerSecond) {
		return
	}
	s := sample{Kind: kind.Name, TooLarge: true}
	if t.program.isLight(message) {
		if text := t.program.Show(message).AppendPlain(nil); len(text) <= largestSample {
			s.Message, s.TooLarge = text, false
		}
	}
	t.ring.keep(s)
}

// isLight comes before Show, which takes memory for every part of a value, and again each time that a part is shared.
func (p *Program) isLight(value Value) bool {
	return rt.BooleanFromWire(p.must("work fits", p.routines, rt.ToHandle(value), rt.NumberToWire(largestSample)), "work fits")
}

func (t *Telemetry) sampleDecision(policy string, arguments []*rt.Wire, result *rt.Wire) {
	if t == nil || !t.Samples || !t.ring.wants("policy "+policy, callsPerSecond) {
		return
	}
	s := sample{Policy: policy, Result: result.AppendPlain(nil)}
	size := len(s.Result)
	for _, argument := range arguments {
		text := argument.AppendPlain(nil)
		s.Arguments, size = append(s.Arguments, text), size+len(text)
	}
	if size > largestSample {
		s = sample{Policy: policy, TooLarge: true}
	}
	t.ring.keep(s)
}

// wants counts one more sample of a source, unless it has had its share of this second.
func (r *ring) wants(source string, perSecond int) bool {
	r.lock.Lock()
	defer r.lock.Unlock()
	if now := time.Now().Unix(); now != r.second {
		r.second, r.taken = now, map[string]int{}
	}
	r.taken[source]++
	return r.taken[source] <= perSecond
}

func (r *ring) keep(s sample) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if s.Time = time.Now(); len(r.samples) < ringSize {
		r.samples = append(r.samples, s)
	} else {
		r.samples[r.next], r.next = s, (r.next+1)%ringSize
	}
}

// ServeHTTP gives the samples, oldest first. They hold the users' messages, so an address that is opened
// to Prometheus does not open them.
func (r *ring) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if peer, err := netip.ParseAddrPort(request.RemoteAddr); err != nil || !peer.Addr().IsLoopback() {
		http.Error(w, "samples are served only over loopback", http.StatusForbidden)
		return
	}
	r.lock.Lock()
	samples := slices.Concat(r.samples[r.next:], r.samples[:r.next])
	r.lock.Unlock()
	w.Header().Set("Content-Type", "application/x-ndjson")
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, s := range samples {
		encoder.Encode(s) // A reader that has gone needs no answer.
	}
}
