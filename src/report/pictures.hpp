// Inline SVG. Colours come from the page's style sheet, by class.
#pragma once

#include <string>

#include "report/summary.hpp"

namespace redfuzz {

// The block as one row a warp and one cell a lane, with the finding's threads marked.
std::string block_picture(const Reported& reported);

// Summary::shapes as one panel for each block depth, with logarithmic axes.
std::string sweep_map(const std::string& shapes);

}  // namespace redfuzz
