package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"flang/runtime/go/rt"
)

const (
	// fileThreads bounds the threads that a file system which does not answer can hold.
	fileThreads = 128
	// settling is how long a closing host waits for writes to finish, or to take themselves back.
	settling = 2 * time.Second
)

// fileJob is an order on one path. A system call on a file cannot be interrupted, so the job has a
// goroutine of its own, which its order can leave behind.
type fileJob struct {
	host *Host
	ctx  context.Context
	path string
	// freeThread gives back the job's place among the fileThreads, when its waits need no thread.
	freeThread func()
}

// at acts on a path within the timeout, and words any error with the path as the program wrote it.
func (h *Host) at(ctx context.Context, path string, act func(*fileJob) (*rt.Wire, error)) (*rt.Wire, error) {
	if path == "" {
		return nil, fault("PATH", "the path is empty")
	}
	if h.world.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, h.world.Timeout)
		defer cancel()
	}
	response, err := h.runJob(ctx, h.inside(path), act)
	for cause := (*fs.PathError)(nil); errors.As(err, &cause); {
		err = cause.Err
	}
	switch {
	case err == nil:
		return response, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fault("TIMEOUT", "%s did not answer in %d ms", path, h.world.Timeout.Milliseconds())
	// Package os does not export this error.
	case h.world.Confined && err.Error() == "path escapes from parent":
		return nil, fault("DENIED", "%s leads outside the folder, which --in-dir forbids", path)
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func (h *Host) runJob(ctx context.Context, path string, act func(*fileJob) (*rt.Wire, error)) (*rt.Wire, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case h.threads <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	job := &fileJob{h, ctx, path, sync.OnceFunc(func() { <-h.threads })}
	var response *rt.Wire
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer job.freeThread()
		response, err = act(job)
	}()
	select {
	case <-done:
		return response, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// settleFiles waits for the jobs that were left behind.
func (h *Host) settleFiles() {
	for end := time.Now().Add(settling); len(h.threads) > 0 && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}

// inside takes the folder off an absolute path, since a root accepts only relative ones.
func (h *Host) inside(path string) string {
	if !h.world.Confined || !filepath.IsAbs(path) {
		return path
	}
	folder, err := filepath.Abs(h.world.Folder)
	rest, found := strings.CutPrefix(filepath.FromSlash(path), folder)
	if err != nil || !found || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	return "." + rest
}

// open opens what is there already, and waits for the other end of a named pipe.
func (j *fileJob) open(flag int) (*os.File, error) {
	if info, err := j.host.files.Stat(j.path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return j.openPipe(flag)
	}
	return j.host.files.OpenFile(j.path, flag, 0)
}

// closeOnCancel ends a wait on a pipe or a terminal, and the reading of a source that has no end.
func (j *fileJob) closeOnCancel(file *os.File) (stop func() bool) {
	return context.AfterFunc(j.ctx, func() { file.Close() })
}
