#include "page/page.hpp"

#include <viewer/html.hpp>

#include "page/description.hpp"
#include "page/frames.hpp"

namespace rubble::exporting {

void write_page(const Job& job, Output& output) {
  if (viewer::html().empty()) throw Failure(viewer::kAbsent);
  const size_t times = job.options.step_ms.size(),
               steps = job.cache ? job.cache->frame_count() - 1 : 0;
  if (times > 0 && times != steps)
    throw Failure("the " + std::to_string(times) + " step times are of another bake: this has " +
                  std::to_string(steps) + " steps");
  output.write(viewer::html());
  write_description(job, write_frames(job, output), output);
}

}  // namespace rubble::exporting
