// Whatever stops the process, a file written here is whole or absent.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace redfuzz {

// Throws UserError, also past 64 MiB.
std::string read_file(const std::string& path);

// These throw CannotCheck with the path and the system's reason.
void make_folders(const std::string& path);
void write_file(const std::string& path, std::string_view text);

// Contents by file name.
using FileSet = std::map<std::string, std::string>;
// The folder appears with all its files at once. It must not exist yet.
void write_folder(const std::string& path, const FileSet& files);
FileSet read_folder(const std::string& path);

// The paths in a folder, sorted, without hidden ones. Throws UserError.
std::vector<std::string> folder_entries(const std::string& path);
// Removes what a killed writer had not yet put in place.
void remove_unfinished(const std::string& folder);

}  // namespace redfuzz
