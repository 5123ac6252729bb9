// Runs NVIDIA's CUB for `lanesort bench --cub`, which hands over the keys and
// decides what to time, so that both sides are measured by one method.
//
// The harness opens the file that is its argument, prints CUB's name and version, and
// then answers each line of its input. K is for top-k, which is left to ../topk.py.
//
//   load BYTES                 reads keys from the start of the file            1
//   task WORK:TYPE N LENGTH K  prepares to sort them, in slices of LENGTH       1, or 0 if it has no such task
//   run RESTORE SORT TIMES     does those that are 1, so many times, and waits  SECONDS SECONDS_IN_CALLS
//   check                      looks at what the last sort left                 1 if it is in order
#include <fcntl.h>
#include <sys/mman.h>

#include <chrono>
#include <cub/version.cuh>
#include <iostream>
#include <map>
#include <system_error>

#include "harness.cuh"

template <class K>
struct Copy : Task {
  Input input;
  DeviceArray<K> copy;
  explicit Copy(Input in) : input(in), copy(in.n) {}
  void restore() override {}
  void sort() override { copy.copy_from(input.keys); }
  bool is_sorted() override { return true; }
};

template <class K>
NewTask copy(Input input) { return std::make_unique<Copy<K>>(input); }

const std::map<std::string, NewTask (*)(Input)> tasks = {
    {"copy:u32", copy<u32>},
    {"copy:u64", copy<u64>},
    {"keys:u32", radix_keys<u32>},
    {"keys:f32", radix_keys<float>},
    {"keys:u64", radix_keys<u64>},
    {"keys:f64", radix_keys<double>},
    {"pairs:u32", radix_pairs<u32, u32>},
    {"pairs:f32", radix_pairs<float, u32>},
    {"pairs:u64", radix_pairs<u64, u32>},
    {"pairs:f64", radix_pairs<double, u32>},
    {"pairs64:u64", radix_pairs<u64, u64>},
    {"keys:uuid", uuid_keys},
    {"perm:uuid", uuid_pairs},
    {"keys:struct", merge_records},
    {"split:u32", radix_keys<u32, 8>},
    {"merge:f32", merge<float>},
    {"merge:i64", merge<i64>},
    {"axis:u32", segmented<u32>},
    {"axis:f32", segmented<float>},
    {"pageable:u32", radix_from_host<u32, Memory::pageable>},
    {"pageable:u64", radix_from_host<u64, Memory::pageable>},
    {"pinned:u32", radix_from_host<u32, Memory::pinned>},
    {"pinned:u64", radix_from_host<u64, Memory::pinned>},
};

std::unique_ptr<DeviceArray<char>> load(int file, size_t bytes) {
  void* mapped = mmap(nullptr, bytes, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
  if (mapped == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "the file of keys");
  auto keys = std::make_unique<DeviceArray<char>>(bytes);
  check(cudaMemcpy(keys->data, mapped, bytes, cudaMemcpyHostToDevice));
  munmap(mapped, bytes);
  return keys;
}

void run(Task& task, bool restore, bool sort, int times) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> in_calls{};
  auto start = Clock::now();
  for (int i = 0; i < times; i++) {
    if (restore) task.restore();
    auto called = Clock::now();
    if (sort) task.sort();
    in_calls += Clock::now() - called;
  }
  check(cudaDeviceSynchronize());
  std::chrono::duration<double> total = Clock::now() - start;
  std::cout << total.count() << ' ' << in_calls.count();
}

void serve(int file) {
  std::unique_ptr<DeviceArray<char>> keys;
  NewTask task;
  check(cudaFree(nullptr));  // starts the runtime
  std::cout << "CUB " << CUB_MAJOR_VERSION << '.' << CUB_MINOR_VERSION << '.' << CUB_SUBMINOR_VERSION << std::endl;
  for (std::string verb; std::cin >> verb; std::cout << std::endl) {
    if (size_t bytes; verb == "load" && std::cin >> bytes) {
      task.reset();
      keys.reset();
      keys = load(file, bytes);
      std::cout << 1;
    } else if (std::string name; verb == "task" && keys && std::cin >> name) {
      Input input{keys->data};
      int k;
      std::cin >> input.n >> input.length >> k;
      task.reset();
      if (std::cin && tasks.count(name)) task = tasks.at(name)(input);
      std::cout << bool(task);
    } else if (int restore, sort, times; verb == "run" && task && std::cin >> restore >> sort >> times) {
      run(*task, restore, sort, times);
    } else if (verb == "check" && task) {
      std::cout << task->is_sorted();
    } else {
      throw std::runtime_error("cannot " + verb);
    }
  }
}

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("run me through lanesort bench --cub");
    serve(open(argv[1], O_RDONLY));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
