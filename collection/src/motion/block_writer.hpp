#pragma once

#include <span>
#include <vector>

#include "files/spool.hpp"
#include "motion/block.hpp"

namespace rubble::motion {

class BlockWriter {
 public:
  /// A frame may have more tracks than the last.
  void add(std::span<const Code> frame, ContainerWriter& writer);
  void finish(std::span<const Transform> origins, ContainerWriter& writer);

 private:
  void write_block(ContainerWriter& writer);

  Block block_;
  std::vector<Code> last_;
  std::vector<Predictor> predictors_;
  files::Spool<BlockSize> sizes_{kBlockSizes};
};

}  // namespace rubble::motion
