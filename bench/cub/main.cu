// Times NVIDIA's CUB for `lanesort bench --cub`. Each argument is a row,
//
//   WORK:TYPE:DISTRIBUTION:N or axis:TYPE:DISTRIBUTION:SLICESxLENGTH
//
// and gets one line of JSON, unless the harness was built without that work and type.
#include <cstdio>
#include <cub/version.cuh>
#include <map>
#include <sstream>

#include "harness.cuh"

template <class K>
Result copy(const Row& row) {
  Keys<K> keys(row);
  return measure(keys.checksum, [] {}, [&] { keys.restore(); });
}

template <class K>
Result all_bits(const Row& row) { return radix_keys<K>(row, 8 * sizeof(K)); }

Result low_byte(const Row& row) { return radix_keys<u32>(row, 8); }

const std::map<std::string, Result (*)(const Row&)> works = {
    {"copy:u32", copy<u32>},
    {"copy:u64", copy<u64>},
    {"keys:u32", all_bits<u32>},
    {"keys:f32", all_bits<float>},
    {"keys:u64", all_bits<u64>},
    {"keys:f64", all_bits<double>},
    {"pairs:u32", radix_pairs<u32>},
    {"split:u32", low_byte},
    {"merge:f32", merge<float>},
    {"merge:i64", merge<i64>},
    {"axis:u32", segmented<u32>},
    {"axis:f32", segmented<float>},
    {"host:u32", radix_from_host<u32>},
    {"host:u64", radix_from_host<u64>},
};

const std::map<std::string, Distribution> distributions = {
    {"uniform", Distribution::uniform}, {"unit", Distribution::unit}, {"normal", Distribution::normal},
    {"zipf", Distribution::zipf},       {"few", Distribution::few},   {"sorted", Distribution::sorted},
    {"repeats", Distribution::repeats}, {"gaps", Distribution::gaps},
};

Row parse(const std::string& text) {
  std::istringstream fields(text);
  Row row{};
  std::string distribution;
  std::getline(fields, row.work, ':');
  std::getline(fields, row.type, ':');
  std::getline(fields, distribution, ':');
  fields >> row.n;
  row.length = row.n;
  if (fields && !fields.eof() && fields.get() == 'x' && fields >> row.length) row.n *= row.length;
  if (!fields || row.n < 1 || !distributions.count(distribution)) throw std::runtime_error("not WORK:TYPE:DISTRIBUTION:N");
  row.distribution = distributions.at(distribution);
  return row;
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    try {
      Row row = parse(argv[i]);
      auto work = works.find(row.work + ":" + row.type);
      if (work == works.end()) continue;
      Result result = work->second(row);
      printf(R"({"row":"%s","version":"%d.%d.%d","seconds":%g,"latency":%g,"checksum":%llu})" "\n", argv[i],
             CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION, result.seconds, result.latency, result.checksum);
      fflush(stdout);
    } catch (const std::exception& error) {
      fprintf(stderr, "%s: %s\n", argv[i], error.what());
      return 1;
    }
  }
}
