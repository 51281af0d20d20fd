#include "output.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/hash.hpp"
#include "job.hpp"
#include "surface.hpp"

namespace rubble::exporting {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const std::string& name, const std::string& cause) {
  throw Failure("cannot write " + name + ": " + cause);
}

fs::path make_staging_folder(const fs::path& parent, const std::string& for_name) {
  for (int number = 0;; ++number) {
    fs::path folder = parent / (".rubble-" + std::to_string(number) + ".files");
    std::error_code error;
    if (fs::create_directory(folder, error)) return folder;
    if (error && error != std::errc::file_exists) cannot_write(for_name, error.message());
  }
}

}  // namespace

Output::Output(const fs::path& path) : path_(path) {
  auto file = OutputFile::create(path);
  if (!file) check(file.error());
  main_ = std::move(*file);
  names_.add(path.stem().string(), path.extension().string());
}

Output::~Output() {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

void Output::check(const Result<void>& result) const {
  if (result) return;
  // It starts with the path, which a Failure leaves out.
  throw Failure(result.error().message.substr((path_.string() + ": ").size()));
}

void Output::write(std::string_view bytes) {
  constexpr size_t kBlock = 1 << 18;
  if (pending_.size() + bytes.size() < kBlock) {
    pending_ += bytes;
    return;
  }
  check(main_->write(pending_));
  check(main_->write(bytes));
  pending_.clear();
}

std::string Output::add_file(std::string_view label, std::string_view extension) {
  const std::string own = path_.stem().string();
  std::string stem = safe_name(own);
  // Or "shot 1" would replace the files of "shot_1".
  if (stem != own) stem += "_" + std::to_string(1000 + hash_bytes(own.data(), own.size()) % 9000);
  if (!label.empty()) stem.append("_").append(safe_name(label));
  std::string name = names_.add(stem, extension);
  std::error_code missing;
  if (fs::is_directory(fs::symlink_status(path_.parent_path() / name, missing))) {
    cannot_write(name, "it is a folder");
  }
  if (staging_.empty()) staging_ = make_staging_folder(path_.parent_path(), name);
  others_.push_back(name);
  write(name, "");
  return name;
}

void Output::write(const std::string& name, std::string_view bytes) {
  std::ofstream file(staging_ / name, std::ios::binary | std::ios::app);
  file.write(bytes.data(), std::streamsize(bytes.size()));
  file.close();
  if (!file) cannot_write(name, std::generic_category().message(errno));
}

std::string Output::add_texture(const Texture& texture) {
  const std::string_view bytes = bytes_of(texture);
  if (const auto known = textures_.find(bytes); known != textures_.end()) return known->second;
  const std::string label = fs::path(texture.name).stem().string();
  std::string name = add_file(label.empty() ? "texture" : label, is_png(texture) ? ".png" : ".jpg");
  write(name, bytes);
  textures_.emplace(bytes, name);
  return name;
}

void Output::finish() {
  check(main_->write(pending_));
  // The last write that can run out of room comes before anything is replaced.
  check(main_->finish());
  for (const std::string& name : others_) {
    std::error_code error;
    fs::rename(staging_ / name, path_.parent_path() / name, error);
    if (error) cannot_write(name, error.message());
  }
}

}  // namespace rubble::exporting
