package tests

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flang/internal/toolchain"
)

// cluster is a placement on loopback, with an epmd and a cookie of its own.
type cluster struct {
	placement string
	settings  []string
}

// freePorts holds all the ports until it has found the last, so they differ.
func freePorts(t *testing.T, count int) (ports []int) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func background(t *testing.T, command *exec.Cmd) {
	must(t, command.Start())
	t.Cleanup(func() {
		command.Process.Kill()
		command.Wait()
	})
}

// eventually gives up only so that a fault cannot hang the tests.
func eventually(t *testing.T, attempt func() error) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err := attempt(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func newCluster(t *testing.T) cluster {
	ports, folder := freePorts(t, 3), t.TempDir()
	c := cluster{filepath.Join(folder, "placement.json"), []string{
		fmt.Sprint("ERL_EPMD_PORT=", ports[0]), "ERL_FLAGS=-setcookie " + rand.Text(),
	}}
	must(t, os.WriteFile(c.placement, fmt.Appendf(nil, `{"nodes": {
		"front": {"listen": "127.0.0.1:%d", "processes": ["Till"]},
		"склад": {"слушать": "127.0.0.1:%d", "процессы": ["Audit", "Stock"]}}}`, ports[1], ports[2]), 0o666))
	background(t, exec.Command("epmd", "-address", "127.0.0.1", "-port", fmt.Sprint(ports[0])))
	eventually(t, func() error { return exec.Command("epmd", "-port", fmt.Sprint(ports[0]), "-names").Run() })
	return c
}

func (c cluster) command(t *testing.T, s stage, name string) *exec.Cmd {
	command, err := toolchain.Elixir.Command(s.program)
	must(t, err)
	command.Args = append(command.Args, "--placement", c.placement, "--node", name, "--run", "trade")
	command.Env = append(command.Env, c.settings...)
	return command
}

type beamNode struct {
	*exec.Cmd
	input   io.Writer
	reports *bufio.Reader
}

func (c cluster) start(t *testing.T, s stage, name string) beamNode {
	command := c.command(t, s, name)
	input, err := command.StdinPipe()
	must(t, err)
	output, err := command.StdoutPipe()
	must(t, err)
	background(t, command)
	return beamNode{command, input, bufio.NewReader(output)}
}

// await asks for reports until one has the text.
func (n beamNode) await(t *testing.T, text string) {
	t.Helper()
	eventually(t, func() error {
		fmt.Fprintln(n.input)
		report, err := n.reports.ReadString('\n')
		if err != nil || !strings.HasPrefix(report, `{"ok":true`) {
			t.Fatal(report, err)
		}
		if !strings.Contains(report, text) {
			return fmt.Errorf("%s is not in %s", text, report)
		}
		return nil
	})
}

func TestALostNodeIsSupervised(t *testing.T) {
	needsElixir(t, "epmd")
	const file = elixirData + "nodes.flang"
	shop := newStage(t, "elixir", toolchain.Elixir, file)
	other := newStage(t, "elixir", toolchain.Elixir, saveProgram(t, strings.Replace(read(t, file), "accepts 100", "accepts 1", 1)))
	const lost = `"отказы":[["Stock","FLANG_LINK_DOWN"],["Audit","FLANG_LINK_DOWN"]`

	t.Run("killed", func(t *testing.T) {
		c := newCluster(t)
		front, back := c.start(t, shop, "front"), c.start(t, shop, "склад")
		front.await(t, `"состояния":[["Till",{"n":"107"}]],"живые":["Till"],"отказы":[]`)
		back.await(t, `"состояния":[["Stock",{"n":"107"}],["Audit",{"n":"0"}]]`)

		must(t, back.Process.Kill())
		// A try that fails is a new failure, but only of the process that was restarted.
		front.await(t, lost+`,["Stock","FLANG_LINK_DOWN"]`)
		front.await(t, `"решения":[["Stock","Shop","перезапустить"],["Audit","Shop","остановить"]`)

		c.start(t, shop, "склад")
		front.await(t, `["Till",{"n":"207"}]`)
	})

	t.Run("another program", func(t *testing.T) {
		c := newCluster(t)
		front, back := c.start(t, shop, "front"), c.start(t, other, "склад")
		front.await(t, `[["Till",{"n":"0"}]],"живые":["Till"],`+lost)
		back.await(t, `"отказы":[["Till","FLANG_LINK_DOWN"]`)
	})

	t.Run("mail for a node that never came", func(t *testing.T) {
		front := newCluster(t).command(t, shop, "front")
		input, err := front.StdinPipe()
		must(t, err)
		output, err := front.StdoutPipe()
		must(t, err)
		var complaints strings.Builder
		front.Stderr = &complaints
		background(t, front)
		beamNode{front, input, bufio.NewReader(output)}.await(t, `"пробегов":"1"`)
		must(t, input.Close())
		if err := front.Wait(); err == nil || !strings.Contains(complaints.String(), "FLANG_LOST: messages dropped: 0, left waiting: 1") {
			t.Errorf("%v: %s", err, &complaints)
		}
	})

	t.Run("a faulty placement", func(t *testing.T) {
		c := cluster{placement: filepath.Join(t.TempDir(), "placement.json")}
		for want, nodes := range map[string]string{
			"has no node":           `"back": {"listen": "127.0.0.1:1", "processes": ["Till", "Stock", "Audit"]}`,
			"carries no process":    `"front": {"listen": "127.0.0.1:1", "processes": []}`,
			"«Audit» is on no node": `"front": {"listen": "127.0.0.1:1", "processes": ["Till", "Stock"]}`,
			"more than once":        `"front": {"listen": "127.0.0.1:1", "processes": ["Till", "Stock", "Audit", "Till"]}`,
			"IPv4 address":          `"front": {"processes": ["Till", "Stock", "Audit"]}`,
		} {
			must(t, os.WriteFile(c.placement, []byte(`{"nodes": {`+nodes+`}}`), 0o666))
			if output, err := c.command(t, shop, "front").Output(); err == nil || !strings.Contains(string(output), want) {
				t.Errorf("%s gives %s (%v), want %q", nodes, output, err, want)
			}
		}
	})
}
