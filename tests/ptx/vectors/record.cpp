// record_ptx_vectors < forms.txt > recorded.txt
// Runs each form on the first NVIDIA GPU. Where the simulator differs, it says so on stderr.
#include <fmt/core.h>

#include <iostream>

#include "form.hpp"
#include "gpu/driver.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "toolchain/assembler.hpp"

namespace redfuzz::vectors {
namespace {

constexpr int kDifferencesShown = 12;

void expand(const std::string& pattern, int bracket, std::vector<std::string>& forms) {
  const std::size_t open = pattern.find('[');
  if (open == std::string::npos) return forms.push_back(pattern);
  const std::size_t close = pattern.find(']');
  const std::string mention = fmt::format("${}", bracket);
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t end = pattern.find_first_of("/]", start);
    const std::string choice = pattern.substr(start, end - start);
    std::string chosen = pattern.substr(0, open) + choice + pattern.substr(close + 1);
    for (std::size_t at = chosen.find(mention); at != std::string::npos;
         at = chosen.find(mention)) {
      chosen.replace(at, mention.size(), choice);
    }
    expand(chosen, bracket + 1, forms);
    start = end + 1;
  }
}

template <class Element>
std::span<std::uint8_t> bytes_of(std::vector<Element>& elements) {
  return {reinterpret_cast<std::uint8_t*>(elements.data()), elements.size() * sizeof(Element)};
}

std::vector<Results> run_on_gpu(Driver& driver, const Form& form, const std::string& cubin) {
  static const DeviceAddress from = driver.allocate(kTuples * sizeof(Sources));
  static const DeviceAddress to = driver.allocate(kTuples * sizeof(Results));
  std::vector<Sources> sources = form.tuples();
  std::vector<Results> results(kTuples);
  driver.upload(from, bytes_of(sources));
  driver.upload(to, bytes_of(results));
  void* module = driver.load(cubin);
  std::array parameters{KernelParameter{from}, KernelParameter{to}};
  driver.launch(module, "form", {.grid = {kTuples}}, parameters);
  driver.synchronize();
  driver.download(bytes_of(results), to);
  driver.synchronize();
  driver.unload(module);
  return results;
}

void report_differences(const Form& form, const std::vector<Results>& measured) {
  const std::vector<Results> simulated = form.simulated();
  const std::string problem = form.disagreement(simulated, form.recording_of(measured));
  if (problem.empty()) return;
  fmt::print(stderr, "{}: {}\n", form.text(), problem);
  const std::vector<Sources> tuples = form.tuples();
  for (int i = 0, shown = 0; i < kTuples && shown < kDifferencesShown; ++i) {
    if (form.agree(simulated[i], measured[i])) continue;
    fmt::print(stderr, "  {:x} {:x} {:x} {:x}: GPU {:x} {:x}, simulator {:x} {:x}\n", tuples[i][0],
               tuples[i][1], tuples[i][2], tuples[i][3], measured[i][0], measured[i][1],
               simulated[i][0], simulated[i][1]);
    ++shown;
  }
}

void record() {
  std::vector<std::string> texts;
  for (std::string line; std::getline(std::cin, line);) {
    if (!line.empty() && line[0] != '#') expand(line, 1, texts);
  }
  const auto driver = load_cuda_driver();
  const std::string device = driver->devices().at(0).name;
  driver->select(0);
  fmt::print("# Written by record_ptx_vectors on {} with {}.\n", device, ptx_assembler_version());
  for (const std::string& text : texts) {
    const Form form(text);
    std::string cubin;
    try {
      cubin = assemble_ptx(form.ptx(), {"-arch=sm_90"});
    } catch (const UserError&) {
      continue;
    }
    const std::vector<Results> measured = run_on_gpu(*driver, form, cubin);
    const Recording recording = form.recording_of(measured);
    fmt::print("{}\t{:x}", text, recording.digest);
    for (const Bits sample : recording.samples) fmt::print(" {:x}", sample);
    fmt::print("\n");
    try {
      report_differences(form, measured);
    } catch (const std::runtime_error& refusal) {
      fmt::print(stderr, "{}: {}\n", text, refusal.what());
    }
  }
}

}  // namespace
}  // namespace redfuzz::vectors

int main() {
  try {
    redfuzz::vectors::record();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
