#include "campaign/log.hpp"

#include <fmt/core.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "model/error.hpp"
#include "report/escape.hpp"

namespace redfuzz {
namespace {

struct Console {
  Console() { logger.set_pattern("%v"); }

  void clear_status() {
    if (std::exchange(status_shown, false)) std::fputs("\r\033[K", stderr);
  }

  void log(spdlog::level::level_enum level, std::string_view prefix, std::string_view message) {
    if (!logger.should_log(level)) return;
    clear_status();
    if (message.ends_with('\n')) message.remove_suffix(1);
    logger.log(level, std::string(prefix) + printable(message));
  }

  spdlog::logger logger{"redfuzz", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  bool status_shown = false;
};

Console& console() {
  static Console instance;
  return instance;
}

}  // namespace

void set_verbosity(Verbosity verbosity) {
  constexpr std::array kLevels{spdlog::level::warn, spdlog::level::info, spdlog::level::debug};
  console().logger.set_level(kLevels[static_cast<std::size_t>(verbosity)]);
}

void log_detail(std::string_view message) { console().log(spdlog::level::debug, "", message); }
void log_info(std::string_view message) { console().log(spdlog::level::info, "", message); }
void log_warning(std::string_view message) {
  console().log(spdlog::level::warn, "warning: ", message);
}
void log_error(std::string_view message) { console().log(spdlog::level::err, "error: ", message); }

bool has_status_line() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::strcmp(terminal, "dumb") != 0);
}

void show_status(std::string_view line) {
  if (!console().logger.should_log(spdlog::level::info)) return;
  // Wrapping is off meanwhile, so that a narrow terminal still has one line to redraw.
  std::fputs(fmt::format("\r\033[?7l{}\033[K\033[?7h", line).c_str(), stderr);
  console().status_shown = true;
}

void print_result(std::string_view text) {
  console().clear_status();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw CannotCheck(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

}  // namespace redfuzz
