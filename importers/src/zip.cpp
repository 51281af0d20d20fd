#include "zip.hpp"

#include <unzip.h>

#include <vector>

#include "draft.hpp"

namespace rubble::importing {

ZipArchive::ZipArchive(const std::filesystem::path& path)
    : archive_(unzOpen64(path.string().c_str()), unzClose) {
  if (!archive_) throw BadFile("it is not a ZIP archive, or is cut short");
}

Result<std::string> ZipArchive::read(const std::string& name) {
  constexpr int kAnyCase = 2;
  constexpr size_t kMaxSize = size_t(2) << 30;
  void* archive = archive_.get();
  unz_file_info64 info{};
  if (unzLocateFile(archive, name.c_str() + name.starts_with('/'), kAnyCase) != UNZ_OK) {
    return Error{name + " is missing from the archive"};
  }
  if (unzGetCurrentFileInfo64(archive, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      unzOpenCurrentFile(archive) != UNZ_OK) {
    return Error{name + " is damaged"};
  }
  if (info.uncompressed_size > kMaxSize) return Error{name + " is larger than 2 GB"};

  std::string content;
  std::vector<char> block(1 << 16);
  int size = 0;
  while ((size = unzReadCurrentFile(archive, block.data(), unsigned(block.size()))) > 0) {
    content.append(block.data(), size);
  }
  if (unzCloseCurrentFile(archive) != UNZ_OK || size < 0 ||
      content.size() != info.uncompressed_size) {
    return Error{name + " is damaged"};
  }
  return content;
}

}  // namespace rubble::importing
