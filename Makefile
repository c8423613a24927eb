PREFIX ?= $(HOME)/.local
GO_TEST_FLAGS ?= -timeout 1h
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# One setting for every build, so that Go compiles each package once. For a debugger, use `go build ./cmd/flang`.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath -gcflags=all=-dwarf=false -ldflags=-w
# Left to itself, Go's compiler spends a quarter of its time on the snapshot collecting garbage.
GO = GOGC=300 go

# With --imports the entry stands for every module of the compiler, each analysed once.
COMPILER = self/compiler.flang
GATED = std corpus
# Sources of ours that the compiler does not import.
APART = self/scheduler self/exact editors bench
TESTED = $(COMPILER) $(APART) $(GATED)
BASELINE = tests/ledger-baseline.json

.PHONY: all bootstrap stage1 test test-go test-targets test-race test-skips test-flang ledger ledger-gate baseline fmt-check lint bench dist install clean

# The compiler, from the committed snapshot.
all:
	$(GO) build -o bin/flang ./cmd/flang

# The compiler, from source; fails unless it reproduces itself and the snapshot.
bootstrap:
	$(GO) run ./bootstrap

# Rewrites the snapshot from source.
stage1:
	$(GO) run ./bootstrap --write

# The fixpoint comes first: with a stale snapshot the rest would test an old compiler.
test:
	$(MAKE) --no-print-directory bootstrap
	$(MAKE) --no-print-directory test-flang ledger-gate test-go test-race test-skips

test-go:
	go test $(GO_TEST_FLAGS) ./...

# `make test` gives each program to Go and to up to two of the other targets. This gives it to all.
test-targets:
	go test -count=1 -timeout 2h ./tests -targets all

# Names each target that the tests skip for lack of its toolchain.
test-skips:
	@said=$$(go test -v -count=1 ./tests -run '^TestToolchainsAreInstalled$$') || { echo "$$said"; exit 1; }; \
	echo "$$said" | sed -n 's/^.*: skipped /skipped /p'

# The race detector needs cgo. Its larger frames leave no room for the deepest value, whose test has one goroutine.
test-race:
	@if [ "$$(go env CGO_ENABLED)" = 1 ]; then go test -race -skip NestUpToTheLimit $(GO_TEST_FLAGS) \
	./runtime/go/rt ./runtime/go/actors/memory ./internal/vm; \
	else echo "skipped the race detector: cgo is not available"; fi

test-flang: all
	bin/flang test $(TESTED)
	bin/flang test --audit-guards $(TESTED)
	bin/flang test --target go $(TESTED)

ledger: all
	bin/flang check --proof ledger --imports $(COMPILER) $(GATED)

# Fails if a function of the library or the corpus gains a guard, loses a promise or stops being total.
ledger-gate: all
	bin/flang check --proof ledger --baseline $(BASELINE) $(GATED) > /dev/null

# Accepts today's guards as the baseline.
baseline: all
	bin/flang check --proof ledger --json $(GATED) > bin/baseline.json
	mv bin/baseline.json $(BASELINE)

# Names the flang sources that `flang fmt` would change.
fmt-check: all
	bin/flang fmt --check self proof ledger emit std corpus

lint: fmt-check
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck $$(go list ./... | grep -v '^flang/stage1/internal')

bench: all
	go run ./bench

dist:
	rm -rf build/dist
	go run ./release build/dist $(PLATFORMS)

install: all
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/flang "$(DESTDIR)$(PREFIX)/bin/flang"

clean:
	rm -rf bin build
