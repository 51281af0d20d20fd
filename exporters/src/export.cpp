#include <core/file.hpp>
#include <new>
#include <rubble/export.hpp>

#include "glb.hpp"

namespace rubble {
namespace {

Result<void> write(const exporting::Job& job, const std::filesystem::path& path) {
  const std::string prefix = path.string() + ": ";
  std::string extension = path.extension().string();
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  if (extension != ".glb")
    return Error{prefix + "its extension is not that of an export format: .glb"};
  try {
    const std::string content = exporting::to_glb(job);
    job.report(1);  // The last chance to stop with nothing written.
    return write_file(path, content);
  } catch (const std::bad_alloc&) {
    return Error{prefix + "there is not enough memory to export it"};
  } catch (const std::exception& error) {
    return Error{prefix + error.what()};
  }
}

}  // namespace

Result<void> export_collection(const Collection& collection, const std::filesystem::path& path,
                               const ExportOptions& options) {
  const CacheContents contents{.destructibles = {{"piece", collection}}};
  return write({contents, nullptr, options.progress}, path);
}

Result<void> export_cache(const Cache& cache, const std::filesystem::path& path,
                          const ExportOptions& options) {
  return write({cache.contents(), &cache, options.progress}, path);
}

}  // namespace rubble
