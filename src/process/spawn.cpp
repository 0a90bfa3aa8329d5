#include "process/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <functional>
#include <mutex>
#include <thread>

#include "model/error.hpp"

namespace redfuzz {
namespace {

// Linux sends the parent-death signal when the *thread* that forked ends, so every child is forked
// by one thread that never does. It blocks all signals, which vfork needs.
class Nursery {
 public:
  static Nursery& instance() {
    static auto* const nursery = new Nursery;
    return *nursery;
  }

  void run(const std::function<void()>& task) {
    const std::lock_guard turn(turn_);
    std::unique_lock lock(mutex_);
    task_ = &task;
    changed_.notify_all();
    changed_.wait(lock, [&] { return task_ == nullptr; });
  }

 private:
  Nursery() { std::thread(&Nursery::serve, this).detach(); }

  [[noreturn]] void serve() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return task_ != nullptr; });
      (*task_)();
      task_ = nullptr;
      changed_.notify_all();
    }
  }

  std::mutex turn_, mutex_;
  std::condition_variable changed_;
  const std::function<void()>* task_ = nullptr;
};

// All that the child needs, made ready beforehand because it may not allocate.
struct Birth {
  const char* path;
  const char* folder;
  std::vector<char*> arguments, environment;
  std::array<int, 4> descriptors;
  int failure_pipe;
  pid_t parent;
};

[[noreturn]] void become(const Birth& birth) {
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != birth.parent) _exit(127);

  // Out of the way first: a source may have the number of another's destination.
  const auto lift = [](int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 4); };
  const int failure_pipe = lift(birth.failure_pipe);
  std::array<int, 4> lifted{};
  std::transform(birth.descriptors.begin(), birth.descriptors.end(), lifted.begin(), lift);
  for (int i = 0; i < 4; ++i) {
    if (lifted[i] >= 0) dup2(lifted[i], i);
  }

  // Ignoring a signal discards one that came before setsid().
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) {
    signal(number, SIG_IGN);
    signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  if (*birth.folder == '\0' || chdir(birth.folder) == 0) {
    execve(birth.path, birth.arguments.data(), birth.environment.data());
  }
  const int error = errno;
  _exit(write(failure_pipe, &error, sizeof error) > 0 ? 127 : 126);
}

// The child's id, or minus errno. Unlike fork, vfork takes no longer as our memory grows.
[[gnu::noinline]] int give_birth(const Birth& birth) {
  // NOLINTNEXTLINE(bugprone-unsafe-functions): posix_spawn cannot tie the child's life to ours
  const pid_t id = vfork();
  if (id == 0) become(birth);
  return id < 0 ? -errno : id;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

std::vector<char*> environment_with(const std::vector<std::string>& settings) {
  std::vector<char*> merged = pointers_to(settings);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::none_of(settings.begin(), settings.end(), replaces)) merged.push_back(*entry);
  }
  return merged;
}

bool is_executable(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         access(path.c_str(), X_OK) == 0;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw CannotCheck(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  }
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

int spawn(const Command& command, const std::array<int, 3>& streams) {
  const std::string& name = command.words.at(0);
  const auto refusal = [&](const char* why) {
    return CannotCheck(fmt::format("cannot start {}: {}", name, why));
  };
  const auto path = name.find('/') == std::string::npos ? find_program(name) : name;
  if (!path) throw refusal("it is not on PATH");

  Pipe failure;
  Birth birth{path->c_str(),
              command.folder.c_str(),
              pointers_to(command.words),
              environment_with(command.environment),
              {streams[0], streams[1], streams[2], command.shared_descriptor},
              failure.writer.number(),
              getpid()};
  birth.arguments.push_back(nullptr);
  birth.environment.push_back(nullptr);

  int id = 0;
  Nursery::instance().run([&] { id = give_birth(birth); });
  if (id < 0) throw refusal(std::strerror(-id));

  failure.writer.close();
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure.reader.number(), &error, sizeof error)) <= 0) return id;
  TEMP_FAILURE_RETRY(waitpid(id, nullptr, 0));
  throw refusal(std::strerror(error));
}

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_executable(name) ? std::optional(name) : std::nullopt;
  }
  const char* variable = std::getenv("PATH");
  const std::string_view folders = variable != nullptr ? variable : "/usr/bin:/bin";
  for (std::size_t start = 0, end = 0; start < folders.size(); start = end + 1) {
    end = std::min(folders.find(':', start), folders.size());
    std::string path = fmt::format("{}/{}", folders.substr(start, end - start), name);
    if (end > start && is_executable(path)) return path;
  }
  return std::nullopt;
}

std::string this_program() {
  std::string path(PATH_MAX, '\0');
  path.resize(std::max<ssize_t>(readlink("/proc/self/exe", path.data(), path.size()), 0));
  return path;
}

}  // namespace redfuzz
