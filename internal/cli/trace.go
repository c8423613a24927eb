package cli

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"flang/base/diagnostic"
	"flang/internal/journal"
	"flang/runtime/go/rt"
)

type simReport struct {
	OK          bool                    `json:"ok"`
	Run         *runReport              `json:"run"`
	Seed        *int64                  `json:"seed,omitzero"`
	Schedule    []int                   `json:"schedule,omitzero"`
	Trace       json.RawMessage         `json:"trace,omitzero"`
	Diagnostics []diagnostic.Diagnostic `json:"diagnostics"`
}

// present prints a verdict and, unless played is nil, the run that goes with it.
func (c *simCommand) present(h *host, s *simulator, played *playing, judged trial) error {
	report := simReport{OK: judged.failure == nil, Run: judged.run}
	report.Diagnostics = append([]diagnostic.Diagnostic{}, failures([]trial{judged})...)
	if played != nil {
		account, err := c.save(s, *played)
		if err != nil {
			return err
		}
		if c.JSON {
			report.Seed, report.Schedule, report.Trace = played.header.Seed, played.header.Schedule, account.AppendPlain(nil)
		} else if err := printTrace(h.stdout, played.header, account); err != nil {
			return err
		}
	}
	if c.JSON {
		if err := printTraced(h.stdout, &report, &report.Trace); err != nil {
			return err
		}
		return exitUnless(report.OK)
	}
	for _, note := range judged.run.remarks() {
		fmt.Fprintln(h.stdout, "note:", printable(note))
	}
	if h.show(report.Diagnostics); report.OK {
		fmt.Fprintf(h.stdout, "every expectation holds on %s\n", counted(int(judged.run.Seeds), "seed"))
	}
	return exitUnless(report.OK)
}

// printTraced prints a report, given its member that holds a trace. Package json would refuse a trace with a
// value that nests deep, so it is shown a stand-in.
func printTraced(out io.Writer, report any, member *json.RawMessage) error {
	trace, standIn := *member, []byte(strconv.Quote(rand.Text()))
	if trace != nil {
		*member = standIn
	}
	var text bytes.Buffer
	if err := printJSON(&text, report); err != nil {
		return err
	}
	_, err := out.Write(bytes.Replace(text.Bytes(), standIn, trace, 1))
	return err
}

func exitUnless(ok bool) error {
	if ok {
		return nil
	}
	return exitRejected
}

func heading(header journal.Header) string {
	if header.Seed == nil {
		return fmt.Sprintf("run «%s», on a given schedule", header.Run)
	}
	return fmt.Sprintf("run «%s», seed %d", header.Run, *header.Seed)
}

// printTrace shows an «Trace»: a line for each turn and decision, then how each process ends.
func printTrace(out io.Writer, header journal.Header, account *rt.Wire) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\nturn\ttime\tprocess\tsent by\toutcome\tmessage\n", printable(heading(header)))
	turns, decisions := account.ListField("turns"), account.ListField("decisions")
	for _, turn := range turns {
		sender := "given"
		if cause := int(turn.NumberField("cause")); cause > 0 {
			sender = fmt.Sprintf("%s (%d)", printable(turns[cause-1].TextField("process")), cause)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", plain(turn, "turn"), plain(turn, "time"),
			printable(turn.TextField("process")), sender, turn.TextField("outcome"), brief(turn.Field("message")))
		if code := turn.TextField("code"); code != "" {
			fmt.Fprintf(table, "\t\t\t\t\t! %s\n", printable(code))
		}
		for ; len(decisions) > 0 && decisions[0].NumberField("turn") == turn.NumberField("turn"); decisions = decisions[1:] {
			d := decisions[0]
			fmt.Fprintf(table, "\t\t\t\t\t! «%s» decides for «%s»: %s\n",
				printable(d.TextField("supervisor")), printable(d.TextField("process")), d.TextField("strategy"))
		}
	}
	end := account.Field("end")
	fmt.Fprintf(table, "%s after %s, at time %s\n",
		end.TextField("ending"), counted(len(turns), "turn"), plain(end, "time"))
	for _, process := range end.ListField("processes") {
		status := "stopped"
		if rt.BooleanFromWire(process.Field("alive"), "alive") {
			status = "alive"
		}
		if mail := int(process.NumberField("mail")); mail > 0 {
			status += ", " + counted(mail, "message") + " left"
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", printable(process.TextField("name")), status, plain(process, "state"))
	}
	return table.Flush()
}

func plain(record *rt.Wire, field string) []byte { return record.Field(field).AppendPlain(nil) }

// brief is plain JSON, except that a variant is its name followed by its fields.
func brief(message *rt.Wire) string {
	whole := string(message.AppendPlain(nil))
	if !strings.HasPrefix(whole, `{"variant":`) || rt.WireHas(message, "variant") {
		return whole
	}
	_, fields, _ := strings.Cut(whole[:len(whole)-1], `","fields":`)
	return strings.TrimSuffix("«"+printable(rt.WireVariant(message, "").String())+"» "+fields, " {}")
}

// printable quotes a name that would otherwise break a line or steer the terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
