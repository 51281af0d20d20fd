#include "assimp.hpp"
#include "readers.hpp"

namespace rubble::importing {

void read_fbx(std::string_view file, Draft& draft) { read_with_assimp(file, "fbx", draft); }
void read_dae(std::string_view file, Draft& draft) { read_with_assimp(file, "dae", draft); }

}  // namespace rubble::importing
