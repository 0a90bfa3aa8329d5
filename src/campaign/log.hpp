// Progress goes to stderr and results to stdout. Call these from the main thread.
#pragma once

#include <cstdint>
#include <string_view>

namespace redfuzz {

enum class Verbosity : std::uint8_t { Quiet, Normal, Verbose };
void set_verbosity(Verbosity verbosity);

void log_detail(std::string_view message);
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

// Whether stderr is a terminal that can redraw a line.
bool has_status_line();
// It stays until the next one, or any other output.
void show_status(std::string_view line);

// Throws CannotCheck if stdout cannot take it.
void print_result(std::string_view text);

}  // namespace redfuzz
