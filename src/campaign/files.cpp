#include "campaign/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "model/error.hpp"
#include "model/json.hpp"
#include "process/descriptor.hpp"

namespace redfuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinishedPrefix = ".unfinished-";

void require_written(bool succeeded, const std::string& path) {
  if (!succeeded) throw CannotCheck(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

// A hidden name beside `destination`. What is still there at the end is removed.
class Unfinished {
 public:
  explicit Unfinished(const fs::path& destination)
      : path_(destination.parent_path() /
              fmt::format("{}{:08x}", kUnfinishedPrefix, std::random_device()())) {}
  ~Unfinished() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

void write_all(const Descriptor& file, std::string_view text, const std::string& shown) {
  require_written(file.is_open(), shown);
  while (!text.empty()) {
    const ssize_t written = write(file.number(), text.data(), text.size());
    require_written(written > 0, shown);
    text.remove_prefix(written);
  }
}

// The file gets its name only once it is whole. Network file systems have no nameless files.
void create_whole(const fs::path& path, std::string_view text, const std::string& shown) {
  Descriptor file(open((path.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  const bool nameless = file.is_open();
  if (!nameless)
    file = Descriptor(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
  write_all(file, text, shown);
  require_written(fdatasync(file.number()) == 0, shown);
  if (!nameless) return;
  const std::string self = fmt::format("/proc/self/fd/{}", file.number());
  require_written(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0,
                  shown);
}

}  // namespace

std::string read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 1 << 16> piece;
  for (;;) {
    const ssize_t count = file.is_open() ? read(file.number(), piece.data(), piece.size()) : -1;
    if (count < 0) throw UserError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    if (count == 0) return text;
    if (text.size() + count > kMaxJsonBytes) {
      throw UserError(fmt::format("{} is past the limit of {} MiB", path, kMaxJsonBytes >> 20));
    }
    text.append(piece.data(), count);
  }
}

void make_folders(const std::string& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (error) throw CannotCheck(fmt::format("cannot make the folder {}: {}", path, error.message()));
}

void write_file(const std::string& path, std::string_view text) {
  std::error_code unknown;
  // Renaming would replace a link, a pipe or a device such as /dev/stdout.
  if (const auto status = fs::symlink_status(path, unknown);
      fs::exists(status) && !fs::is_regular_file(status)) {
    write_all(Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)), text,
              path);
    return;
  }
  make_folders(fs::path(path).parent_path());
  const Unfinished whole(path);
  create_whole(whole.path(), text, path);
  require_written(rename(whole.path().c_str(), path.c_str()) == 0, path);
}

void write_folder(const std::string& path, const FileSet& files) {
  const Unfinished whole(path);
  make_folders(whole.path());
  for (const auto& [name, text] : files) {
    create_whole(whole.path() / name, text, fs::path(path) / name);
  }
  require_written(rename(whole.path().c_str(), path.c_str()) == 0, path);
}

FileSet read_folder(const std::string& path) {
  FileSet files;
  for (const fs::path entry : folder_entries(path)) {
    if (fs::is_regular_file(fs::symlink_status(entry))) files[entry.filename()] = read_file(entry);
  }
  return files;
}

std::vector<std::string> folder_entries(const std::string& path) {
  std::error_code error;
  std::vector<std::string> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    if (!entry.path().filename().native().starts_with('.')) entries.push_back(entry.path());
  }
  if (error) throw UserError(fmt::format("cannot read {}: {}", path, error.message()));
  std::ranges::sort(entries);
  return entries;
}

void remove_unfinished(const std::string& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().native().starts_with(kUnfinishedPrefix)) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

}  // namespace redfuzz
