#include "gpu/kernel_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emit/ptx.hpp"
#include "model/error.hpp"
#include "toolchain/clang.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kGenerationBytes = std::size_t{24} << 20;
constexpr std::size_t kKernelsAModule = 64;

DeviceKernel kernel_from(Assembled assembled) {
  static std::atomic<ModuleId> last_id = 0;
  if (assembled.kind != Assembled::Kind::Image) return {.failure = std::move(assembled)};
  return {std::make_shared<Module>(Module{++last_id, std::move(assembled.text)})};
}

// It does not throw, since other threads may be waiting for the result.
Assembled assembled_or_refused(const std::string& ptx, const std::vector<std::string>& options) {
  try {
    return try_to_assemble_ptx(ptx, options);
  } catch (const CannotCheck& error) {
    return {Assembled::Kind::Refused, error.what()};
  }
}

std::string cache_key(const Workload& workload, const Program* program) {
  std::string key;
  if (program != nullptr) {
    append_ptx_kernel(key, *program, "k");
    return key;
  }
  const Source& code = *workload.device_code;
  return fmt::format("{}\n{}\n{}", name_of(workload.target), fmt::join(code.options, "\n"),
                     code.text);
}

}  // namespace

KernelCache::Entry KernelCache::find_or_claim(const Workload& workload, const Program* program,
                                              std::vector<Claim>& claims) {
  std::string key = cache_key(workload, program);
  std::unordered_map<std::string, Entry> dropped;  // freed outside the lock
  const std::lock_guard lock(mutex_);
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;

  Entry entry;
  if (auto node = older_.extract(key)) {
    entry = std::move(node.mapped());
  } else {
    entry = claims.emplace_back(Claim{&workload, program}).promise.get_future().share();
  }
  recent_bytes_ += key.size();
  recent_.emplace(std::move(key), entry);
  if (recent_bytes_ > kGenerationBytes) {
    dropped = std::exchange(older_, std::exchange(recent_, {}));
    recent_bytes_ = 0;
  }
  return entry;
}

// A module that fails is halved until the failure belongs to one kernel.
void KernelCache::assemble_together(std::span<Claim> claims) {
  Target newest = Target::Sm75;
  for (const Claim& claim : claims) newest = std::max(newest, claim.workload->target);
  std::string ptx = ptx_header(newest);
  const auto symbol = [](std::size_t i) { return "k" + std::to_string(i); };
  for (std::size_t i = 0; i < claims.size(); ++i) {
    append_ptx_kernel(ptx, *claims[i].program, symbol(i));
  }
  // 64 registers a thread is what lets a block of 1,024 launch.
  DeviceKernel kernel =
      kernel_from(assembled_or_refused(ptx, {"-arch=" + architecture_, "-maxrregcount=64"}));
  if (!kernel.module && claims.size() > 1) {
    assemble_together(claims.first(claims.size() / 2));
    assemble_together(claims.subspan(claims.size() / 2));
    return;
  }
  for (std::size_t i = 0; i < claims.size(); ++i) {
    kernel.symbol = symbol(i);
    claims[i].promise.set_value(kernel);
  }
}

Assembled KernelCache::assemble_device_code(const Workload& workload) {
  const Source& code = *workload.device_code;
  if (!is_amd(workload.target)) {
    // PTX for sm_90a must be assembled as that, and not as sm_90.
    const bool specific = code.text.find(".target " + architecture_ + "a") != std::string::npos;
    return assembled_or_refused(code.text, {"-arch=" + architecture_ + (specific ? "a" : "")});
  }
  try {
    return {Assembled::Kind::Image, compile_code_object(code, workload.target)};
  } catch (const std::runtime_error& error) {
    return {Assembled::Kind::Refused, error.what()};
  }
}

std::vector<std::vector<DeviceKernel>> KernelCache::kernels_of(
    std::span<const Workload* const> workloads) {
  std::vector<Claim> printed, given;
  std::vector<Entry> entries;
  for (const Workload* workload : workloads) {
    for (const Program& program : workload->programs) {
      entries.push_back(workload->device_code ? find_or_claim(*workload, nullptr, given)
                                              : find_or_claim(*workload, &program, printed));
    }
  }

  // Every claim is met before any wait, so two threads never wait for each other.
  const std::size_t modules = (printed.size() + kKernelsAModule / 2) / kKernelsAModule;
  std::span<Claim> rest = printed;
  for (std::size_t left = std::max<std::size_t>(modules, 1); !rest.empty(); --left) {
    const std::size_t count = rest.size() / left;
    assemble_together(rest.first(count));
    rest = rest.subspan(count);
  }
  for (Claim& claim : given) {
    claim.promise.set_value(kernel_from(assemble_device_code(*claim.workload)));
  }
  assembled_ += printed.size() + given.size();

  std::vector<std::vector<DeviceKernel>> kernels;
  auto entry = entries.begin();
  for (const Workload* workload : workloads) {
    kernels.emplace_back();
    for (const Program& program : workload->programs) {
      DeviceKernel& kernel = kernels.back().emplace_back(entry++->get());
      if (workload->device_code) kernel.symbol = program.name;
    }
  }
  return kernels;
}

}  // namespace redfuzz
