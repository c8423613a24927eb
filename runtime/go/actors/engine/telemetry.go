package engine

import (
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// A series that appears only with its first event hides that event from a rate, so each exists from the start.
var (
	alarmNames = []string{"deep mailbox", "long order", "long turn", "restart storm"}
	// failureCodes are all that a process can fail with, less their FLANG_.
	failureCodes = []string{
		"APPLY", "BAD_NAME", "BUDGET_EXHAUSTED", "BUILTIN_ARGS", "LINK_DOWN", "MAILBOX_FULL", "MATCH_NOT_EXHAUSTIVE",
		"MEASURE", "MEMORY", "NAME_TAKEN", "OVERFLOW", "PRECONDITION", "PROCESS_ACCEPTS", "PROCESS_LIMIT", "PROPERTY",
		"RECURSION_LIMIT", "STOPPED", "STORE", "TYPE", "UNKNOWN_NAME", "UNKNOWN_PROCESS",
	}
)

// Telemetry counts what a node does, by kind of process, and logs its events.
type Telemetry struct {
	Log *slog.Logger
	// Samples is set if anybody will read the histograms and the ring.
	Samples bool

	program            *Program
	registry           *prometheus.Registry
	failures, restarts *prometheus.CounterVec
	dropped, cancelled *prometheus.CounterVec
	refused            prometheus.Counter
	turnTime, waitTime *prometheus.HistogramVec
	alarms             *prometheus.GaugeVec
	ring               ring

	lock    sync.Mutex
	tallies []Tally
}

// Tally counts the turns of one worker by [Kind.Index], so that workers share no counter.
type Tally []atomic.Int64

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
		Log: log, Samples: samples, program: p, registry: prometheus.NewRegistry(),
		failures:  counter("flang_failures_total", "Turns that failed.", "kind", "code"),
		restarts:  counter("flang_restarts_total", "Processes that a supervisor restarted.", "kind"),
		dropped:   counter("flang_dropped_messages_total", "Messages for a process that was not there.", "kind"),
		cancelled: counter("flang_cancelled_orders_total", "Orders that were cancelled and never answered.", "kind"),
		refused: prometheus.NewCounter(
			prometheus.CounterOpts{Name: "flang_refused_lines_total", Help: "Lines of input that were refused."}),
		turnTime: histogram("flang_turn_seconds", "The time that a handler took, for a sample of turns."),
		waitTime: histogram("flang_mailbox_seconds", "The time in the mailbox, for a sample of messages."),
		alarms: prometheus.NewGaugeVec(
			prometheus.GaugeOpts{Name: "flang_alarms", Help: "Alarms that are on."}, []string{"alarm", "kind"}),
	}
	t.registry.MustRegister(t.failures, t.restarts, t.dropped, t.cancelled, t.refused, t.turnTime, t.waitTime, t.alarms,
		collectors.NewGoCollector())
	t.dropped.WithLabelValues("")
	for _, kind := range p.Kinds {
		options := prometheus.CounterOpts{
			Name: "flang_turns_total", Help: "Turns taken.", ConstLabels: prometheus.Labels{"kind": kind.Name},
		}
		t.registry.MustRegister(prometheus.NewCounterFunc(options, func() float64 { return float64(t.turnsOf(kind)) }))
		t.startSeries(kind.Name)
	}
	p.Telemetry = t
}

func (t *Telemetry) startSeries(kind string) {
	t.restarts.WithLabelValues(kind)
	t.dropped.WithLabelValues(kind)
	t.cancelled.WithLabelValues(kind)
	t.turnTime.WithLabelValues(kind)
	t.waitTime.WithLabelValues(kind)
	for _, code := range failureCodes {
		t.failures.WithLabelValues(kind, "FLANG_"+code)
	}
	for _, alarm := range alarmNames {
		t.alarms.WithLabelValues(alarm, kind)
	}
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
func (t *Telemetry) Failed(name string, kind *Kind, code string, recovery Recovery) {
	t.failures.WithLabelValues(kind.Name, code).Inc()
	t.Log.Warn("failure", "process", name, "kind", kind.Name, "code", code,
		"ruling", recovery.Ruling, "supervisor", recovery.Supervisor)
}

// Dropped counts a message by the kind of its addressee, which is nil if there is none.
func (t *Telemetry) Dropped(kind *Kind) {
	name := ""
	if kind != nil {
		name = kind.Name
	}
	t.dropped.WithLabelValues(name).Inc()
}

// Cancelled counts an order by the kind of the process that gave it.
func (t *Telemetry) Cancelled(kind *Kind) { t.cancelled.WithLabelValues(kind.Name).Inc() }

// Refused counts a line of input.
func (t *Telemetry) Refused() { t.refused.Inc() }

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

// Handler serves /metrics for Prometheus, and the ring at /samples.
func (t *Telemetry) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(t.registry, promhttp.HandlerOpts{}))
	routes.Handle("GET /samples", &t.ring)
	return routes
}
