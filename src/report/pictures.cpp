#include "report/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "generators/cases.hpp"

namespace redfuzz {
namespace {

constexpr int kCell = 20;
constexpr int kWarpLabelWidth = 56;

std::string legend_entry(std::string_view style, std::string_view words) {
  return fmt::format(R"(<span><i class="{}"></i>{}</span>)", style, words);
}

std::string lane_cell(const Reported& reported, int thread, const std::set<Mark::Kind>& marks) {
  const int width = wave_width(reported.target);
  const int left = kWarpLabelWidth + thread % width * kCell;
  const int top = (thread / width + 1) * kCell;
  const Dim3 index = reported.block.index_of(thread);
  // Alternate shades show where the block's rows cross its warps.
  std::string_view style = thread / reported.block.x % 2 == 0 ? "even" : "odd";
  std::string title = fmt::format("thread ({},{},{})", index.x, index.y, index.z);
  for (const Mark::Kind kind : marks) title += fmt::format(", {}", name_of(kind));
  std::string letter;
  if (!marks.empty()) {
    style = name_of(*marks.begin());
    letter = fmt::format(R"(<text class="letter" x="{}" y="{}">{:c}</text>)", left + kCell / 2 - 1,
                         top + 13, std::toupper(style.front()));
  }
  return fmt::format(
      R"(<g><title>{}</title><rect class="{}" x="{}" y="{}" width="{}" height="{}" rx="3"/>{}</g>)",
      title, style, left, top, kCell - 2, kCell - 2, letter);
}

// A panel is 100 units wide, and an extent covers the stretch from its logarithm to the next's.
double map_position(int extent) {
  return 100 * std::log2(extent) / std::log2(kMaxBlockThreads + 1);
}

// By y, then x - 1.
using MapPanel = std::map<int, std::string>;

std::string map_panel(int depth, const MapPanel& rows) {
  std::array<std::string, kShapeLetters.size() + 1> paths;
  for (const auto& [y, letters] : rows) {
    for (std::size_t start = 0; start < letters.size();) {
      const std::size_t end =
          std::min(letters.find_first_not_of(letters[start], start), letters.size());
      const double left = map_position(static_cast<int>(start) + 1);
      paths[std::min(kShapeLetters.find(letters[start]), kShapeLetters.size())] +=
          fmt::format("M{0:.2f} {1:.2f}H{2:.2f}V{3:.2f}H{0:.2f}z", left, 100 - map_position(y),
                      map_position(static_cast<int>(end) + 1), 100 - map_position(y + 1));
      start = end;
    }
  }
  const bool large = depth == 1;
  std::string svg =
      fmt::format(R"(<svg class="{}" viewBox="{}" role="img" aria-label="blocks with z = {}">)",
                  large ? "large" : "small", large ? "-10 -2 116 112" : "0 0 100 100", depth);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].empty()) continue;
    svg += fmt::format(R"(<path class="{}" d="{}"/>)",
                       i < kShapeLetters.size() ? name_of(static_cast<Status>(i)) : "not-run",
                       paths[i]);
  }
  for (int extent = 1; large && extent <= kMaxBlockThreads; extent *= 2) {
    const double middle = (map_position(extent) + map_position(extent + 1)) / 2;
    svg += fmt::format(R"(<text x="{0:.1f}" y="104" text-anchor="middle">{2}</text>)"
                       R"(<text x="-1" y="{1:.1f}" text-anchor="end">{2}</text>)",
                       middle, 101 - middle, extent);
  }
  if (large) svg += R"(<text x="50" y="109">x</text><text x="-9" y="46">y</text>)";
  return svg + fmt::format(R"(<text x="96" y="22" text-anchor="end">z = {}</text></svg>)", depth);
}

}  // namespace

std::string block_picture(const Reported& reported) {
  const int width = wave_width(reported.target);
  const auto threads =
      static_cast<int>(std::min<std::int64_t>(reported.block.count(), kMaxBlockThreads));
  const int warps = (threads + width - 1) / width;
  std::map<int, std::set<Mark::Kind>> marks;
  std::set<Mark::Kind> kinds;
  for (const Mark& mark : reported.finding.marks) {
    marks[mark.thread].insert(mark.kind);
    kinds.insert(mark.kind);
  }
  std::string svg = fmt::format(
      R"(<svg class="block" viewBox="0 0 {0} {1}" width="{0}" role="img" aria-label="the block">)",
      kWarpLabelWidth + width * kCell, (warps + 1) * kCell);
  for (int lane = 0; lane < width; lane += 4) {
    svg += fmt::format(R"(<text x="{}" y="14" text-anchor="middle">{}</text>)",
                       kWarpLabelWidth + lane * kCell + kCell / 2 - 1, lane);
  }
  for (int warp = 0; warp < warps; ++warp) {
    svg += fmt::format(R"(<text x="0" y="{}">{} {}</text>)", (warp + 1) * kCell + 13,
                       is_amd(reported.target) ? "wave" : "warp", warp);
  }
  for (int thread = 0; thread < threads; ++thread)
    svg += lane_cell(reported, thread, marks[thread]);
  svg += R"(</svg><p class="legend">)";
  for (const Mark::Kind kind : kinds) svg += legend_entry(name_of(kind), name_of(kind));
  if (threads > reported.block.x)
    svg += legend_entry("odd", "shades alternate by row of the block");
  return svg + "</p>";
}

std::string sweep_map(const std::string& shapes) {
  std::map<int, MapPanel> panels;
  for (int i = 0; i < std::ssize(shapes); ++i) {
    const Dim3 block = block_shape(i);
    std::string& row = panels[block.z][block.y];
    row.resize(std::max<std::size_t>(row.size(), block.x), kShapeNotRun);
    row[block.x - 1] = shapes[i];
  }
  std::string html = R"(<p class="legend">)";
  for (const Status status : all_of_enum<Status>()) {
    const bool used = shapes.find(kShapeLetters[static_cast<int>(status)]) != std::string::npos;
    if (used) html += legend_entry(name_of(status), name_of(status));
  }
  if (shapes.find(kShapeNotRun) != std::string::npos) html += legend_entry("not-run", "not run");
  html += R"(</p><div class="map">)";
  for (const auto& [depth, rows] : panels) html += map_panel(depth, rows);
  return html + "</div>";
}

}  // namespace redfuzz
