#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "judge/simulated.hpp"
#include "model/error.hpp"
#include "model/interface.hpp"
#include "read/read.hpp"
#include "sim/simulate.hpp"
#include "subjects/subject.hpp"

namespace redfuzz::ptx_test {

using Words = std::vector<Bits>;

inline const std::string kHeader = ".version 8.1\n.target sm_90\n.address_size 64\n";

// The body starts on line 5. It has %t, the thread; `in`, 256 words that count from 0; `out`; and
// `own`, the address of out[%t].
inline std::string kernel(const std::string& body, const std::string& declarations = "") {
  return kHeader + declarations +
         ".visible .entry k(.param .u64 p0, .param .u64 p1) { .reg .b64 in, out, own, %rd<9>; "
         ".reg .b32 %t, %r<9>; .reg .b16 %h<9>; .reg .pred %p<9>; ld.param.u64 in, [p0]; "
         "ld.param.u64 out, [p1]; mov.u32 %t, %tid.x; mad.wide.u32 own, %t, 4, out;\n" +
         body + "\n}\n";
}

inline Program read(const std::string& text, std::string_view entry = "") {
  return read_ptx({Language::Ptx, "k.ptx", text}, entry);
}

inline Workload workload_for(const Source& source, Launch launch,
                             const std::vector<std::string>& arguments,
                             const std::vector<std::string>& expectations = {}) {
  const Interface interface = parse_interface(arguments, expectations, NanRule::Untried);
  launch.arguments = interface.arguments;
  return workload_of({.source = source, .contract = interface.contract, .launches = {launch}});
}

inline redfuzz::Run run(const std::string& text, int threads, int outputs) {
  const Workload workload =
      workload_for({Language::Ptx, "k.ptx", text}, {.block = {threads}},
                   {"in:u32[256]=0", "out:u32[" + std::to_string(outputs) + "]=0"});
  Memory input{Bytes(1024), Bytes(std::size_t{4} * outputs)};
  for (int i = 0; i < 256; ++i) store_element(input[0], Type::U32, i, i);
  return simulate(workload, input);
}

inline Words outputs_of(const std::string& text, int threads, int outputs) {
  const redfuzz::Run done = run(text, threads, outputs);
  if (done.finding) {
    ADD_FAILURE() << done.finding->explanation;
    return {};
  }
  Words words;
  for (int i = 0; i < outputs; ++i) words.push_back(load_element(done.memory[1], Type::U32, i));
  return words;
}

// What each thread leaves in %r0.
inline Words results_of(const std::string& body, int threads = 1,
                        const std::string& declarations = "") {
  return outputs_of(kernel(body + "\nst.global.u32 [own], %r0;", declarations), threads, threads);
}

template <class Function>
Words for_each_thread(int threads, Function value) {
  Words words;
  for (Bits thread = 0; thread < static_cast<Bits>(threads); ++thread)
    words.push_back(value(thread) & 0xffffffff);
  return words;
}

// The error's message, or "" if the text is read.
template <class Error>
std::string refusal_of(const std::string& text) {
  try {
    read(text);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

inline std::string contents_of(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace redfuzz::ptx_test
