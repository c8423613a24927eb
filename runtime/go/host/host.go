// Package host performs the orders of flang programs, and drives their plans. It needs only the
// standard library and rt, because a project that gives orders carries a copy of it.
//
// Orders and responses are wires that bear the Russian names of the built-in sums.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"flang/runtime/go/rt"
)

// Permission names a group of orders, as its flag does after "--no-".
type Permission string

// The standard streams need no permission.
const (
	Read   Permission = "read"
	Write  Permission = "write"
	Net    Permission = "net"
	Spawn  Permission = "spawn"
	Clock  Permission = "clock"
	Random Permission = "random"
	Env    Permission = "env"
	Args   Permission = "args"
	Screen Permission = "screen"
)

// World is what a host may reach.
type World struct {
	// Folder is where relative paths and child processes start.
	Folder string
	// Confined refuses the paths that leave Folder.
	Confined bool
	Denied   map[Permission]bool
	// Seed, when set, makes random numbers repeat.
	Seed *int64
	// CountsFromOne numbers connections from 1, for a run that should repeat and that keeps no number
	// past its end. Otherwise no two hosts give the same number.
	CountsFromOne bool
	// Timeout bounds a file order, a child's silence, an HTTP request and a dial. Zero is no bound.
	Timeout time.Duration
	// Grace is how long a cancelled child has between SIGTERM and SIGKILL.
	Grace          time.Duration
	Arguments      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Host performs orders. Any number of goroutines may share one.
type Host struct {
	world  World
	files  fileSystem
	input  *stream
	client *http.Client
	// life ends at Close, and takes every waiting order with it.
	life context.Context
	end  context.CancelFunc
	// children is held for reading while a child runs, so that Close can wait for them all.
	children  sync.RWMutex
	leftovers leftovers
	// threads has an item for each file order that may be in a system call.
	threads chan struct{}
	// writing is for the standard streams, and overwriting for the files that are written in place.
	writing, overwriting sync.Mutex
	sockets              sockets
	dice                 dice
}

// New gives a host, which the caller must close.
func New(world World) (*Host, error) {
	files, err := openFiles(world.Folder, world.Confined)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	h := &Host{world: world, files: files, input: newStream(world.Stdin), threads: make(chan struct{}, fileThreads)}
	h.sockets.prepare(world)
	h.client = &http.Client{Transport: transport, Timeout: world.Timeout, CheckRedirect: checkRedirect}
	h.life, h.end = context.WithCancel(context.Background())
	return h, nil
}

// Flush closes every connection, and waits until what was written to them has arrived or the context
// ends. No connection can be opened after it.
func (h *Host) Flush(ctx context.Context) { h.sockets.flush(ctx) }

// Close kills the children that still run, and closes every socket. It gives [Host.Flush] a second.
func (h *Host) Close() {
	h.end()
	h.children.Lock()
	defer h.children.Unlock()
	h.leftovers.release()
	brief, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	h.Flush(brief)
	h.sockets.close()
	h.settleFiles()
	h.client.CloseIdleConnections()
	h.files.Close()
}

// handler is one row of the table of orders.
type handler struct {
	needs Permission
	// code ends the FLANG_IO_ code of an error that brings none.
	code    string
	perform func(*Host, context.Context, *rt.Wire) (*rt.Wire, error)
}

var handlers = map[string]handler{
	"Прочитать файл":                 {Read, "READ", (*Host).readText},
	"Прочитать октеты из файла":      {Read, "READ", (*Host).readOctets},
	"Перечислить каталог":            {Read, "LIST", (*Host).list},
	"Записать файл":                  {Write, "WRITE", (*Host).writeText},
	"Записать октеты в файл":         {Write, "WRITE", (*Host).writeOctets},
	"Удалить файл":                   {Write, "REMOVE", (*Host).remove},
	"Завести временный каталог":      {Write, "TEMPDIR", (*Host).makeTemporary},
	"Запросить":                      {Net, "NET", (*Host).request},
	"Запросить октеты":               {Net, "NET", (*Host).requestOctets},
	"Открыть соединение":             {Net, "NET", (*Host).dial},
	"Принять соединение":             {Net, "NET", (*Host).accept},
	"Прочитать из соединения":        {Net, "NET", (*Host).receiveText},
	"Прочитать октеты из соединения": {Net, "NET", (*Host).receiveOctets},
	"Ответить в соединение":          {Net, "NET", (*Host).sendText},
	"Ответить октетами в соединение": {Net, "NET", (*Host).sendOctets},
	"Запустить процесс":              {Spawn, "SPAWN", (*Host).spawn},
	"Запустить процесс с вводом":     {Spawn, "SPAWN", (*Host).spawn},
	"Запустить процесс с пределом":   {Spawn, "SPAWN", (*Host).spawn},
	"Запустить процесс с октетами":   {Spawn, "SPAWN", (*Host).spawn},
	"Текущее время":                  {Clock, "", (*Host).now},
	"Случайное число":                {Random, "", (*Host).randomNumber},
	"Случайные октеты":               {Random, "ENTROPY", (*Host).randomOctets},
	"Прочитать переменную среды":     {Env, "ENV", (*Host).variable},
	"Прочитать доводы":               {Args, "", (*Host).arguments},
	readInput:                        {"", "READ", (*Host).readInput},
	writeOutput:                      {"", "WRITE", (*Host).writeOutput},
	writeError:                       {"", "WRITE", (*Host).writeError},
	"Отправить датаграмму":           {needs: Net},
	"Принять датаграмму":             {needs: Net},
	"Показать":                       {needs: Screen},
	"Показать страницу":              {needs: Screen},
	"Ждать событие":                  {needs: Screen},
	"Размер экрана":                  {needs: Screen},
}

// Perform carries out one order. Whatever goes wrong is the response «Сбой». An order that waits
// for a file, input, the network or a child gives up when the context ends.
func (h *Host) Perform(ctx context.Context, order *rt.Wire) *rt.Wire {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.life, cancel)()
	response, err := h.perform(ctx, order)
	if err != nil {
		failure := asFailure(err, "FAILED")
		return variant("Сбой", field{"код", text(failure.Code)}, field{"сообщение", text(escape(failure.Message, ""))})
	}
	return response
}

func (h *Host) perform(ctx context.Context, order *rt.Wire) (response *rt.Wire, err error) {
	defer rt.Recover(&err)
	if response, err = h.dispatch(ctx, order); err != nil {
		return nil, err
	}
	return response, requireText(order, response)
}

func (h *Host) dispatch(ctx context.Context, order *rt.Wire) (response *rt.Wire, err error) {
	name := nameOf(order)
	row := handlers[name]
	switch {
	case name == percentEncoded:
		return h.performEncoded(ctx, order)
	case h.world.Denied[row.needs]:
		return nil, fault("DENIED", "«%s» is forbidden by --no-%s", name, row.needs)
	case row.perform == nil:
		return nil, fault("NOT_WIRED", "this host cannot perform «%s»", name)
	}
	if response, err = row.perform(h, ctx, order); err != nil {
		return nil, asFailure(err, row.code)
	}
	return response, nil
}

func fault(code, format string, args ...any) *rt.Failure {
	return &rt.Failure{Code: "FLANG_IO_" + code, Message: fmt.Sprintf(format, args...)}
}

// asFailure gives the code to an error that has none.
func asFailure(err error, code string) *rt.Failure {
	var failure *rt.Failure
	if errors.As(err, &failure) {
		return failure
	}
	return fault(code, "%v", err)
}

func (h *Host) now(context.Context, *rt.Wire) (*rt.Wire, error) {
	return variant("Отметка времени", field{"миллисекунды", number(time.Now().UnixMilli())}), nil
}

func (h *Host) variable(_ context.Context, order *rt.Wire) (*rt.Wire, error) {
	name := order.TextField("имя")
	if name == "" {
		return nil, errors.New("the name of the variable is empty")
	}
	value, isSet := os.LookupEnv(name)
	if !isSet {
		return variant("Переменной среды нет"), nil
	}
	return variant("Значение среды", field{"значение", text(value)}), nil
}

func (h *Host) arguments(context.Context, *rt.Wire) (*rt.Wire, error) {
	return variant("Доводы", field{"доводы", texts(h.world.Arguments)}), nil
}
