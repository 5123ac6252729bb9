# make -j builds the CUB harness for this machine's GPU; ARCH=sm_90 builds for another.
NVCC ?= nvcc
ARCH ?= native
# A conda environment exports a BUILD of its own, and linker flags that nvcc refuses.
BUILD = ../build
LDFLAGS =

$(BUILD)/cub: $(patsubst %.cu,$(BUILD)/%.o,$(wildcard *.cu))
	$(NVCC) -arch=$(ARCH) -o $@ $^ $(LDFLAGS)

$(BUILD)/%.o: %.cu $(wildcard *.cuh)
	@mkdir -p $(BUILD)
	$(NVCC) -O3 -std=c++17 -arch=$(ARCH) -c -o $@ $<
