#pragma once

#include <functional>
#include <string_view>

namespace rubble {

/// Told how far a stage of a long job has come, from 0 to 1, on the thread that started the job.
/// Returning false stops the job, which then returns an error and writes nothing.
using Progress = std::function<bool(std::string_view stage, float fraction)>;

}  // namespace rubble
