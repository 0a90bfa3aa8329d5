#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "report/summary.hpp"

namespace redfuzz {

// "12s: 34,567 cases, 2,880/s, coverage 412, 0 findings, 48s left"
std::string status_text(const Summary& summary, std::optional<double> seconds_left);

// A live line on a terminal, and a plain line now and then in a log.
class Progress {
 public:
  Progress();
  // `elapsed` counts from the start of this process's part of the run.
  void update(const Summary& summary, double elapsed, std::optional<double> seconds_left);

 private:
  bool live_;
  double due_;
};

}  // namespace redfuzz
