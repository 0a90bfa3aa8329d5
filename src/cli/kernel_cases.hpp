// The cases that `check` is asked for: one, or one for each point of the parameters that vary.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "campaign/parameters.hpp"
#include "cli/options.hpp"
#include "model/case.hpp"

namespace redfuzz {

// Points are numbered from the fewest threads and the first values up, so the first one that fails
// is the smallest. All is thread-safe, and throws UserError.
class KernelCases {
 public:
  explicit KernelCases(const Options& options);

  std::int64_t count() const { return std::ssize(points_); }
  bool varies() const { return !parameters_.empty(); }
  // "x=33 N=4"
  std::string name_at(std::int64_t number) const;
  // With the source as it was given.
  Case uncompiled_at(std::int64_t number) const;
  // With what the compiler made of it, so that it replays without the compiler or the headers.
  Case at(std::int64_t number);
  // The points that are one step away in one parameter, the smaller ones first.
  std::vector<std::int64_t> neighbours(std::int64_t number) const;

 private:
  // Gives the placeholder that stands for it.
  std::string add_parameter(std::string_view name, std::string_view values);
  Bindings bindings_at(const Point& point) const;
  Dim3 block_at(const Bindings& bindings) const;

  const Options& options_;
  Source source_;
  Target target_ = Target::Sm90;
  std::string block_;  // these two with placeholders for their ranges
  Words defines_;
  std::vector<Parameter> parameters_;
  std::vector<Point> points_;

  std::mutex mutex_;
  std::map<Words, Source> compiled_;  // by options and entry
};

}  // namespace redfuzz
