#pragma once

namespace redfuzz {

// From now on SIGINT, SIGTERM and SIGHUP only make interrupted() true. Another, a second or more
// later, ends the process at once.
void catch_interrupts();
bool interrupted();

}  // namespace redfuzz
