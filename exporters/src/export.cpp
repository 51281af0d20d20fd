#include <algorithm>
#include <cmath>
#include <new>
#include <rubble/export.hpp>

#include "events.hpp"
#include "glb.hpp"
#include "names.hpp"
#include "obj.hpp"
#include "output.hpp"
#include "page/page.hpp"
#include "usd/usd.hpp"
#include "vat/vat.hpp"

namespace rubble {
namespace {

using namespace exporting;

// What a format can be made from, and the options that it heeds.
enum Takes : uint8_t {
  kCollection = 1,
  kCache = 2,
  kSkinned = 4,
  kVat = 8,
  kExplode = 16,
  kBare = 32,
  kStepTimes = 64
};

struct Format {
  std::string_view extension;
  unsigned takes;
  void (*write)(const Job&, Output&);
};

// The first row that takes all that is asked for is used.
constexpr Format kFormats[] = {
    {".glb", kCollection | kExplode | kBare, write_glb},
    {".glb", kCache, write_glb},
    {".glb", kCache | kSkinned, write_skinned_glb},
    {".glb", kCache | kVat, write_vat},
    {".obj", kCollection | kExplode, write_obj},
    {".html", kCollection | kCache | kStepTimes, write_page},
    {".usda", kCollection | kExplode, write_usda},
    {".usda", kCache, write_usda},
    {".usd", kCollection | kExplode, write_usda},
    {".usd", kCache, write_usda},
    {".json", kCache, write_events},
};

/// Of the formats that take all of these; as in ".glb, .obj".
std::string extensions_taking(unsigned asked) {
  std::string list;
  for (const Format& format : kFormats) {
    if ((format.takes & asked) != asked || list.ends_with(format.extension)) continue;
    list.append(list.empty() ? "" : ", ").append(format.extension);
  }
  return list;
}

const Format& pick_format(const Job& job, const std::string& extension) {
  const auto find = [&](unsigned asked) {
    return std::ranges::find_if(kFormats, [&](const Format& format) {
      return format.extension == extension && (format.takes & asked) == asked;
    });
  };
  const auto* const none = std::end(kFormats);
  const unsigned input = job.cache ? kCache : kCollection;
  const std::string input_name = job.cache ? "a cache" : "a collection";
  if (find(input) == none) {
    throw Failure("its extension is not that of an export format for " + input_name + ": " +
                  extensions_taking(input));
  }
  unsigned asked = input;
  const auto ask = [&](bool is_set, Takes option, const std::string& name) {
    if (!is_set) return;
    const std::string fitting = extensions_taking(input | option);
    if (fitting.empty()) throw Failure(name + " does not apply to " + input_name);
    if (find(input | option) == none) throw Failure(name + " applies only to " + fitting);
    if (find(asked |= option) == none) throw Failure(name + " does not go with the other options");
  };
  ask(job.options.skinned, kSkinned, "skinned");
  ask(job.options.vat, kVat, "vat");
  ask(job.options.explode != 0, kExplode, "explode");
  ask(job.options.bare, kBare, "bare");
  ask(!job.options.step_ms.empty(), kStepTimes, "step_ms");
  return *find(asked);
}

Result<void> write(const Job& job, const std::filesystem::path& path) {
  const std::string prefix = path.string() + ": ";
  try {
    const Format& format = pick_format(job, lower_case(path.extension().string()));
    if (!std::isfinite(job.options.explode) || job.options.explode < 0) {
      throw Failure("explode must be a number from 0 up");
    }
    if (job.cache && job.cache->frame_count() == 0) throw Failure("the cache has no frames");
    Output output(path);
    format.write(job, output);
    job.report(1);  // The last chance to stop with nothing written.
    output.finish();
    return {};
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
  return write({contents, nullptr, options}, path);
}

Result<void> export_cache(const Cache& cache, const std::filesystem::path& path,
                          const ExportOptions& options) {
  return write({cache.contents(), &cache, options}, path);
}

}  // namespace rubble
