// Every frame's poses, states and bonds, as series. viewer/src/motion.js reads them.
#pragma once

#include <cstdint>
#include <vector>

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

struct FramesWritten {
  double position_step = 0;            ///< m
  std::vector<uint32_t> awake_bodies;  ///< In each frame.
};

/// Without a cache there is one frame, in which each collection stands whole.
FramesWritten write_frames(const Job& job, Output& output);

}  // namespace rubble::exporting
