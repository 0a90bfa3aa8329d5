// Each block stores its part of a row, and a second launch joins the parts.
#include "lower/steps.hpp"

namespace redfuzz {

extern const Strategy kTwoLaunch{
    .name = "two-launch", .deliver = store_part, .finish = join_stored_parts};

}  // namespace redfuzz
