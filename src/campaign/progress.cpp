#include "campaign/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "campaign/log.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

constexpr double kLiveSeconds = 0.2;
constexpr double kEarlyLogSeconds = 2;
constexpr double kLateLogSeconds = 30;

std::string duration_text(double seconds) {
  const std::int64_t whole = std::llround(std::clamp(seconds, 0.0, 1e12));
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace

std::string status_text(const Summary& summary, std::optional<double> seconds_left) {
  const std::int64_t cases = summary.tally.cases();
  const double rate = static_cast<double>(cases) / std::max(summary.seconds, 1e-3);
  std::string text = fmt::format("{}: {}, {}/s", duration_text(summary.seconds),
                                 counted(cases, "case"), fmt::group_digits(std::llround(rate)));
  if (!summary.coverage.empty()) text += fmt::format(", coverage {}", summary.coverage.size());
  text += ", " + counted(std::ssize(summary.findings), "finding");
  if (const std::int64_t unchecked = summary.tally[Status::Unchecked]; unchecked > 0) {
    text += fmt::format(", {} unchecked", unchecked);
  }
  if (seconds_left) text += fmt::format(", {} left", duration_text(*seconds_left));
  return text;
}

Progress::Progress() : live_(has_status_line()), due_(live_ ? kLiveSeconds : kEarlyLogSeconds) {}

void Progress::update(const std::function<std::string()>& text) {
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (elapsed < due_) return;
  due_ =
      elapsed + (live_ ? kLiveSeconds : std::clamp(elapsed / 4, kEarlyLogSeconds, kLateLogSeconds));
  (live_ ? show_status : log_info)(text());
}

}  // namespace redfuzz
