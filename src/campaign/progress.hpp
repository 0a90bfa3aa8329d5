#pragma once

#include <chrono>
#include <functional>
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
  // Asks for the text only when a line is due.
  void update(const std::function<std::string()>& text);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool live_;
  double due_;
};

}  // namespace redfuzz
