COMMIT  := $(shell git describe --always --dirty --exclude '*' 2>/dev/null)
LDFLAGS := -X github.com/parlab/parlab/internal/version.commit=$(COMMIT)
BUILD   := CGO_ENABLED=0 go build
OUT     ?= runs/default

.PHONY: build run test lint bench dist test-python test-browser test-cluster clean

build: ## the program, as bin/parlab
	$(BUILD) -ldflags '$(LDFLAGS)' -o bin/ ./cmd/parlab

run: build ## the main job: generate, play, store, plot and report
	bin/parlab run --out '$(OUT)'

test: ## every test that needs only Go
	go test ./...

lint:
	golangci-lint run

bench: ## parlab beside the plain baselines, on one core
	go test -p 1 -run '^$$' -bench . -cpu 1 -timeout 0 ./... | grep -Ev '^(\?|ok|PASS|goos|goarch|cpu)'

test-python test-browser test-cluster: ## each installs what it needs
	.ci/$@

clean:
	rm -rf bin dist
