package host

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"flang/runtime/go/rt"
)

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want || err != nil {
		t.Errorf("%s has %d bytes, %.20q, and not %.20q (%v)", path, len(got), got, want, err)
	}
}

func TestFailedWriteLeavesTheOldContent(t *testing.T) {
	// The limit that makes writes fail is the whole process's, and would also stop the log of `go test`.
	if os.Getenv("FLANG_TEST_ALONE") == "" {
		t.Setenv("FLANG_TEST_ALONE", "1")
		if said, err := exec.Command("/proc/self/exe", "-test.run", t.Name()).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, said)
		}
		return
	}
	folder, long := t.TempDir(), strings.Repeat("old", 3000)
	t.Chdir(folder)
	olds := map[string]string{"plain": "old", "target": "old", "short": "old", "long": long}
	for name, content := range olds {
		must(t, os.WriteFile(name, []byte(content), 0o666))
	}
	must(t, os.Symlink("target", "link"), os.Link("short", "short twin"), os.Link("long", "long twin"))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	for _, confined := range []bool{false, true} {
		_, expect := open(t, World{Folder: folder, Confined: confined})
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: usual.Max}))
		for _, name := range []string{"plain", "link", "short", "long", "absent"} {
			expect("IO_WRITE", "Записать файл", "путь", name, "содержимое", strings.Repeat("new", 2000))
			expect("IO_WRITE", "Записать октеты в файл", "путь", name, "октеты", rt.OctetsToWire(make([]byte, 6000)))
		}
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		for name, content := range olds {
			wantFile(t, name, content)
		}
		expect(`["link","long","long twin","plain","short","short twin","target"]`, "Перечислить каталог", "путь", ".")
	}
}

func TestWriteKeepsWhatAFileIs(t *testing.T) {
	for _, confined := range []bool{false, true} {
		t.Chdir(t.TempDir())
		must(t, os.Mkdir("deep", 0o777), os.WriteFile("deep/script", []byte("old"), 0o600), os.Chmod("deep/script", 0o751),
			os.Symlink("script", "deep/link"), os.Symlink("deep/link", "link"), os.Symlink("deep/made", "dangling"),
			os.WriteFile("one", []byte("the old content"), 0o666), os.Link("one", "two"))
		hasAttribute := syscall.Setxattr("deep/script", "user.note", []byte("kept"), 0) == nil
		hasOwner := os.Chown("deep/script", 12, 34) == nil
		reader, err := os.Open("link")
		must(t, err)
		defer reader.Close()
		_, expect := open(t, World{Folder: ".", Confined: confined})
		for _, name := range []string{"link", "dangling", "one", strings.Repeat("n", 255)} {
			expect("Записано", "Записать файл", "путь", name, "содержимое", "new")
		}
		for _, name := range []string{"deep/script", "deep/made", "two"} {
			wantFile(t, name, "new")
		}
		wantFile(t, descriptorPath(reader), "old")
		info, err := os.Stat("deep/script")
		must(t, err)
		if owner := info.Sys().(*syscall.Stat_t); info.Mode() != 0o751 || hasOwner && (owner.Uid != 12 || owner.Gid != 34) {
			t.Errorf("the file has the mode %v and the owner %d:%d", info.Mode(), owner.Uid, owner.Gid)
		}
		if _, err := syscall.Getxattr("deep/script", "user.note", nil); hasAttribute && err != nil {
			t.Errorf("the attribute is lost: %v", err)
		}
	}
}

func TestWriteToWhatIsNoOrdinaryFile(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/open")
	must(t, err)
	defer file.Close()
	_, expect := open(t, World{Folder: "."})
	expect("Записано", "Записать файл", "путь", descriptorPath(file), "содержимое", "new")
	wantFile(t, descriptorPath(file), "new")

	usual := os.Stderr
	os.Stderr = file
	defer func() { os.Stderr = usual }()
	_, err = file.WriteString("first ")
	must(t, err)
	expect("Записано", "Записать файл", "путь", descriptorPath(file), "содержимое", "second")
	wantFile(t, file.Name(), "first second")
}

func TestWriteObeysPermissions(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	must(t, os.Chmod(".", 0o777), os.Mkdir("closed", 0o777), os.WriteFile("closed/open", []byte("old"), 0o666),
		os.Chmod("closed/open", 0o666), os.Chmod("closed", 0o555), os.WriteFile("locked", []byte("old"), 0o444))
	defer os.Chmod("closed", 0o777)
	if os.Geteuid() == 0 {
		must(t, syscall.Seteuid(65534))
		defer syscall.Seteuid(0)
	}
	_, expect := open(t, World{Folder: "."})
	expect("Записано", "Записать файл", "путь", "closed/open", "содержимое", "new")
	expect("IO_WRITE", "Записать файл", "путь", "closed/absent", "содержимое", "new")
	expect("IO_WRITE", "Записать файл", "путь", "locked", "содержимое", "new")
	wantFile(t, "closed/open", "new")
	wantFile(t, "locked", "old")
}

func TestPipesObeyTheTimeoutAndHoldNoThreads(t *testing.T) {
	folder := t.TempDir()
	must(t, syscall.Mkfifo(folder+"/in", 0o666), syscall.Mkfifo(folder+"/out", 0o666))
	_, hasty := open(t, World{Folder: folder, Timeout: 50 * time.Millisecond})
	hasty("IO_TIMEOUT", "Прочитать файл", "путь", "in")
	hasty("IO_TIMEOUT", "Прочитать октеты из файла", "путь", "in")
	hasty("IO_TIMEOUT", "Записать файл", "путь", "out", "содержимое", "late")

	h, expect := open(t, World{Folder: folder})
	expect("IO_LIST", "Перечислить каталог", "путь", "in")
	ctx, cancel := context.WithCancel(t.Context())
	var waiting sync.WaitGroup
	threads := pprof.Lookup("threadcreate").Count()
	for range 4 * fileThreads {
		waiting.Go(func() { answer(ctx, h, "Прочитать файл", "путь", "in") })
	}
	waiting.Go(func() {
		expect("Записано", "Записать файл", "путь", "out", "содержимое", "wanted")
	})
	expect(`"wanted"`, "Прочитать файл", "путь", "out")
	cancel()
	waiting.Wait()
	if more := pprof.Lookup("threadcreate").Count() - threads; more > 2*fileThreads {
		t.Errorf("the waits took %d threads", more)
	}
}

// hung is a file system that answers nothing until it is let go.
type hung struct {
	fileSystem
	entered, letGo chan struct{}
}

func (h hung) wait() error { h.entered <- struct{}{}; <-h.letGo; return fs.ErrClosed }

func (h hung) OpenFile(string, int, fs.FileMode) (*os.File, error) { return nil, h.wait() }

func (h hung) Mkdir(string, fs.FileMode) error { return h.wait() }

func (h hung) Remove(string) error { return h.wait() }

func TestHungFileSystemHoldsABoundedNumberOfThreads(t *testing.T) {
	h, expect := open(t, World{Folder: t.TempDir(), Timeout: 20 * time.Millisecond})
	files := hung{h.files, make(chan struct{}, 10*fileThreads), make(chan struct{})}
	h.files = files
	defer close(files.letGo)
	var waiting sync.WaitGroup
	for range fileThreads {
		for _, name := range []string{"Прочитать файл", "Записать файл", "Перечислить каталог", "Удалить файл", "Завести временный каталог"} {
			waiting.Go(func() { expect("IO_TIMEOUT", name, "путь", "a", "образец", "a", "содержимое", "") })
		}
	}
	waiting.Wait()
	if len(files.entered) > fileThreads {
		t.Errorf("%d calls are stuck", len(files.entered))
	}
}

func TestFlagsHoldAgainstKernelFiles(t *testing.T) {
	folder, own := t.TempDir(), fmt.Sprint("/proc/", os.Getpid())
	must(t, os.Symlink(own+"/environ", folder+"/link"), os.Symlink(own, folder+"/me"), os.WriteFile(folder+"/environ", nil, 0o666))
	for group, paths := range map[Permission][]string{
		Env: {
			"/proc/self/environ", own + "/environ", "/proc/thread-self/environ", fmt.Sprint(own, "/task/", os.Getpid(), "/environ"),
			"link", "me/./environ", "/proc/self/root/proc/self/environ",
		},
		Args:   {"/proc/self/cmdline", "me/cmdline"},
		Clock:  {"/proc/uptime"},
		Random: {"/proc/sys/kernel/random/uuid"},
	} {
		h, expect := open(t, World{Folder: folder, Denied: map[Permission]bool{group: true}})
		for _, path := range paths {
			for _, name := range []string{"Прочитать файл", "Прочитать октеты из файла"} {
				// A test that fails must not print the environment.
				if got := withoutContents(h.Perform(t.Context(), orderOf(name, "путь", path))).AppendPlain(nil); !strings.Contains(string(got), "IO_DENIED") {
					t.Errorf("--no-%s, %s: got %s", group, path, got)
				}
			}
		}
		expect("Прочитано", "Прочитать файл", "путь", "environ")
		expect("Прочитано", "Прочитать файл", "путь", "me/status")
	}
}
