#include "gpu/worker.hpp"

#include <sys/resource.h>

#include "gpu/device_server.hpp"
#include "gpu/devices.hpp"
#include "model/error.hpp"

namespace redfuzz {
namespace {

constexpr std::string_view kWorkerFlag = "--gpu-worker";

// Starting a program that lacks the hook would run all of it again.
bool main_has_worker_hook = false;

Command worker_command(const std::vector<std::string>& role, int shared_descriptor) {
  if (!main_has_worker_hook) throw CannotCheck("this program does not call run_if_gpu_worker()");
  // The link still leads to this very binary after an upgrade has replaced its file.
  Command command{{"/proc/self/exe", std::string(kWorkerFlag)}};
  command.words.insert(command.words.end(), role.begin(), role.end());
  command.shared_descriptor = shared_descriptor;
  return command;
}

}  // namespace

Worker::Worker(const std::vector<std::string>& role, int shared_descriptor)
    : process_(worker_command(role, shared_descriptor)) {}

Parent::Parent() : replies_(fdopen(dup(STDOUT_FILENO), "w")) { dup2(STDERR_FILENO, STDOUT_FILENO); }

std::optional<int> run_if_gpu_worker(int argc, char** argv) {
  main_has_worker_hook = true;
  if (argc != 4 || argv[1] != kWorkerFlag) return std::nullopt;

  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  Parent parent;
  serve_device(parent, parse_name<Vendor>(argv[2], "vendor"), std::stoi(argv[3]));
  return 0;
}

}  // namespace redfuzz
