// The job behind `rubble view`.
#include <array>

#include "core/file.hpp"
#include "job.hpp"
#include "step_times.hpp"

namespace rubble::baking {

Result<void> view_file(const std::filesystem::path& input, const std::filesystem::path& report,
                       const std::filesystem::path& page, const JobContext& context) {
  return guarded(input, [&]() -> Result<void> {
    const bool is_cache = has_extension(input, kCacheExtension);
    if (!is_cache && !has_extension(input, kCollectionExtension))
      return at(input.string(), {"only a collection (.rgc) or a cache (.rcache) can be viewed"});
    if (auto usable = check_output(page, std::array{input, report}, ".html"); !usable)
      return usable;
    if (report.empty()) return export_file(input, page, context);

    if (!is_cache) return at(input.string(), {"a collection has no steps, and so takes no report"});
    const Result<std::string> text = read_file(report);
    if (!text) return text.error();
    const Result<std::vector<float>> times = step_times(*text, report.string());
    return times ? export_file(input, page, context, {.step_ms = *times}) : times.error();
  });
}

}  // namespace rubble::baking
