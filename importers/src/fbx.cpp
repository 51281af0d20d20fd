// FBX, through Assimp.
#include <algorithm>

#include "assimp.hpp"
#include "fbx_nesting.hpp"
#include "readers.hpp"
#include "text.hpp"

namespace rubble::importing {
namespace {

/// Only in its strict mode does Assimp say that it could not read an object. That mode also
/// refuses versions after 7400, which it reads well, so the file is made to claim that one.
std::string with_known_version(std::string_view file) {
  constexpr std::string_view kKey = "FBXVersion";
  std::string copy(file);
  const size_t key = file.find(kKey), at = key + kKey.size();
  if (key == file.npos || at + 6 > file.size()) return copy;
  if (file[at] == 'I' && (uint8_t(file[at + 1]) | uint8_t(file[at + 2]) << 8) > 7400) {
    copy.replace(at + 1, 2, {char(7400 & 0xff), char(7400 >> 8)});
  } else if (file[at] == ':' && to_integer(file.substr(at + 2, 4)).value_or(0) > 7400) {
    copy.replace(at + 2, 4, "7400");
  }
  return copy;
}

}  // namespace

void read_fbx(std::string_view file, Draft& draft) {
  std::string storage;
  file = as_utf8(file, storage);
  if (!is_binary_fbx(file) &&
      std::count(file.begin(), file.end(), '{') > std::count(file.begin(), file.end(), '}')) {
    throw BadFile("the file is cut short");
  }
  check_fbx_nesting(file);
  if (file.find("NurbsSurfaceOrder") != file.npos) draft.warn("free-form surfaces are left out");
  read_with_assimp(with_known_version(file), AssimpFormat::Fbx, draft);
}

}  // namespace rubble::importing
