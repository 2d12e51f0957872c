PROGRAM = @PROGRAM@
SOURCES = $(wildcard *.cu *.cpp)
HEADERS = $(wildcard *.cuh *.h)

NVCC ?= nvcc
# The GPU of this machine. For another, name it: make ARCH=sm_90
ARCH = native

.PHONY: debug release clean
debug: build/debug/$(PROGRAM)
release: build/release/$(PROGRAM)

# -g lets host code be debugged, and -G kernels.
build/debug/$(PROGRAM): FLAGS = -g -G
# Fast. Kernels stop at breakpoints, but show no variables.
build/release/$(PROGRAM): FLAGS = -O3 -g -lineinfo

build/%/$(PROGRAM): $(SOURCES) $(HEADERS) Makefile
	@mkdir -p $(@D)
	$(NVCC) -arch=$(ARCH) $(FLAGS) -o $@ $(SOURCES)

clean:
	rm -rf build
