package work

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"flang/runtime/go/rt"
)

// The ring of samples, and how many it takes in a second of each kind and of each policy.
const (
	ringSize          = 4096
	messagesPerSecond = 8
	callsPerSecond    = 16
)

// Telemetry counts what a node does, by kind of process, and logs its events.
type Telemetry struct {
	Log *slog.Logger
	// Samples is set if anybody will read the histograms and the ring.
	Samples bool

	program            *Program
	registry           *prometheus.Registry
	failures, restarts *prometheus.CounterVec
	dropped            *prometheus.CounterVec
	turnTime, waitTime *prometheus.HistogramVec
	alarms             *prometheus.GaugeVec

	lock    sync.Mutex
	tallies []Tally
	ring    []sample
	next    int
	second  int64
	taken   map[string]int
}

// Tally counts the turns of one worker by [Kind.Index], so that workers share no counter.
type Tally []atomic.Int64

type sample struct {
	Time      time.Time         `json:"time"`
	Kind      string            `json:"kind,omitzero"`
	Message   json.RawMessage   `json:"message,omitzero"`
	Policy    string            `json:"policy,omitzero"`
	Arguments []json.RawMessage `json:"arguments,omitzero"`
	Result    json.RawMessage   `json:"result,omitzero"`
}

// Observe gives the program its telemetry.
func (p *Program) Observe(log *slog.Logger, samples bool) {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string) *prometheus.HistogramVec {
		options := prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(1e-7, 4, 14)}
		return prometheus.NewHistogramVec(options, []string{"kind"})
	}
	t := &Telemetry{
		Log: log, Samples: samples, program: p, registry: prometheus.NewRegistry(), taken: map[string]int{},
		failures: counter("flang_failures_total", "Turns that failed.", "kind", "code"),
		restarts: counter("flang_restarts_total", "Processes that a supervisor restarted.", "kind"),
		dropped:  counter("flang_dropped_messages_total", "Messages for a process that was not there.", "kind"),
		turnTime: histogram("flang_turn_seconds", "The time that a handler took, for a sample of turns."),
		waitTime: histogram("flang_mailbox_seconds", "The time in the mailbox, for a sample of messages."),
		alarms: prometheus.NewGaugeVec(
			prometheus.GaugeOpts{Name: "flang_alarms", Help: "Alarms that are on."}, []string{"alarm", "kind"}),
	}
	t.registry.MustRegister(t.failures, t.restarts, t.dropped, t.turnTime, t.waitTime, t.alarms, collectors.NewGoCollector())
	for _, kind := range p.Kinds {
		options := prometheus.CounterOpts{
			Name: "flang_turns_total", Help: "Turns taken.", ConstLabels: prometheus.Labels{"kind": kind.Name},
		}
		t.registry.MustRegister(prometheus.NewCounterFunc(options, func() float64 { return float64(t.turnsOf(kind)) }))
		t.restarts.WithLabelValues(kind.Name)
		t.dropped.WithLabelValues(kind.Name)
	}
	p.Telemetry = t
}

// NewTally gives a worker its counters.
func (t *Telemetry) NewTally() Tally {
	const cacheLine = 16
	t.lock.Lock()
	defer t.lock.Unlock()
	t.tallies = append(t.tallies, make(Tally, len(t.program.Kinds), len(t.program.Kinds)+cacheLine))
	return t.tallies[len(t.tallies)-1]
}

func (t *Telemetry) turnsOf(kind *Kind) (turns int64) {
	t.lock.Lock()
	defer t.lock.Unlock()
	for _, tally := range t.tallies {
		turns += tally[kind.Index].Load()
	}
	return turns
}

// Turns is the count of all turns so far.
func (t *Telemetry) Turns() (turns int64) {
	for _, kind := range t.program.Kinds {
		turns += t.turnsOf(kind)
	}
	return turns
}

// Failed notes a failure and what the supervisors made of it.
func (t *Telemetry) Failed(name string, kind *Kind, code string, judgement Judgement) {
	t.failures.WithLabelValues(kind.Name, code).Inc()
	t.Log.Warn("failure", "process", name, "kind", kind.Name, "code", code,
		"ruling", judgement.Ruling, "supervisor", judgement.Supervisor)
}

// Dropped counts a message by the kind of its addressee, which is nil if there is none.
func (t *Telemetry) Dropped(kind *Kind) {
	name := ""
	if kind != nil {
		name = kind.Name
	}
	t.dropped.WithLabelValues(name).Inc()
}

// Alarm notes that an alarm has turned on or off.
func (t *Telemetry) Alarm(alarm, name string, kind *Kind, on bool) {
	if gauge := t.alarms.WithLabelValues(alarm, kind.Name); on {
		gauge.Inc()
		t.Log.Warn("alarm on", "alarm", alarm, "process", name, "kind", kind.Name)
	} else {
		gauge.Dec()
		t.Log.Info("alarm off", "alarm", alarm, "process", name, "kind", kind.Name)
	}
}

// SampleTurn notes how long one message waited, and how long its turn took.
func (t *Telemetry) SampleTurn(kind *Kind, message Value, waited, took time.Duration) {
	t.waitTime.WithLabelValues(kind.Name).Observe(waited.Seconds())
	t.turnTime.WithLabelValues(kind.Name).Observe(took.Seconds())
	t.keep("kind "+kind.Name, messagesPerSecond, func() sample {
		return sample{Kind: kind.Name, Message: t.program.Show(message).AppendPlain(nil)}
	})
}

func (t *Telemetry) sampleDecision(policy string, arguments []*rt.Wire, result *rt.Wire) {
	if t == nil || !t.Samples {
		return
	}
	t.keep("policy "+policy, callsPerSecond, func() sample {
		s := sample{Policy: policy, Result: result.AppendPlain(nil)}
		for _, argument := range arguments {
			s.Arguments = append(s.Arguments, argument.AppendPlain(nil))
		}
		return s
	})
}

func (t *Telemetry) keep(source string, perSecond int, take func() sample) {
	now := time.Now()
	t.lock.Lock()
	defer t.lock.Unlock()
	if now.Unix() != t.second {
		t.second = now.Unix()
		clear(t.taken)
	}
	if t.taken[source] == perSecond {
		return
	}
	t.taken[source]++
	s := take()
	s.Time = now
	if len(t.ring) < ringSize {
		t.ring = append(t.ring, s)
	} else {
		t.ring[t.next], t.next = s, (t.next+1)%ringSize
	}
}

// Handler serves /metrics for Prometheus, and the ring at /samples, oldest first.
func (t *Telemetry) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(t.registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /samples", func(w http.ResponseWriter, _ *http.Request) {
		t.lock.Lock()
		samples := slices.Concat(t.ring[t.next:], t.ring[:t.next])
		t.lock.Unlock()
		w.Header().Set("Content-Type", "application/x-ndjson")
		for _, s := range samples {
			json.NewEncoder(w).Encode(s) // A reader that has gone needs no answer.
		}
	})
	return routes
}
