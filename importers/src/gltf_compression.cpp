#include "gltf_compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "draft.hpp"

namespace rubble::importing {
namespace {

DracoMesh::Attribute read_attribute(const draco::PointAttribute& source, uint32_t count) {
  const size_t width = source.num_components();
  const auto type = source.data_type();
  // Draco normalises what it flags so, but the accessor has the last word.
  const double scale = !source.normalized()       ? 1
                       : type == draco::DT_UINT8  ? UINT8_MAX
                       : type == draco::DT_INT8   ? INT8_MAX
                       : type == draco::DT_UINT16 ? UINT16_MAX
                       : type == draco::DT_INT16  ? INT16_MAX
                                                  : 1;
  DracoMesh::Attribute attribute{width, std::vector<double>(width * count)};
  for (uint32_t v = 0; v < count; ++v) {
    const auto row = source.mapped_index(draco::PointIndex(v));
    if (row.value() >= source.size() ||
        !source.ConvertValue<double>(row, int8_t(width), &attribute.values[v * width])) {
      throw BadFile("its Draco data is damaged");
    }
  }
  for (double& value : attribute.values) value *= scale;
  return attribute;
}

}  // namespace

DracoMesh decode_draco(std::string_view data) {
  draco::DecoderBuffer buffer;
  buffer.Init(data.data(), data.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    throw BadFile("its Draco data is damaged: " + decoded.status().error_msg_string());
  const draco::Mesh& source = *decoded.value();

  DracoMesh mesh;
  for (uint32_t f = 0; f < source.num_faces(); ++f) {
    for (const auto& corner : source.face(draco::FaceIndex(f)))
      mesh.indices.push_back(corner.value());
  }
  for (int32_t i = 0; i < source.num_attributes(); ++i) {
    const draco::PointAttribute& attribute = *source.attribute(i);
    mesh.attributes[attribute.unique_id()] = read_attribute(attribute, source.num_points());
  }
  return mesh;
}

std::string decode_meshopt(std::string_view data, size_t count, size_t stride,
                           std::string_view mode, std::string_view filter) {
  // The library asserts all of this.
  const bool vertices = mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0 && stride <= 256;
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
                       (stride == 2 || stride == 4);
  const auto unfilter = !vertices                               ? nullptr
                        : filter == "OCTAHEDRAL" && stride <= 8 ? meshopt_decodeFilterOct
                        : filter == "QUATERNION" && stride == 8 ? meshopt_decodeFilterQuat
                        : filter == "EXPONENTIAL"               ? meshopt_decodeFilterExp
                                                                : nullptr;
  constexpr size_t kBestRatio = 1024;
  if (!(vertices || indices) || (!unfilter && filter != "NONE") ||
      count > data.size() * kBestRatio / stride) {
    throw BadFile("a meshopt buffer view has an impossible mode, filter, stride or count");
  }

  using Decode = int (*)(void*, size_t, size_t, const uint8_t*, size_t);
  const Decode decode = vertices            ? meshopt_decodeVertexBuffer
                        : mode == "INDICES" ? Decode(meshopt_decodeIndexSequence)
                                            : Decode(meshopt_decodeIndexBuffer);
  std::string rows(count * stride, '\0');
  if (decode(rows.data(), count, stride, reinterpret_cast<const uint8_t*>(data.data()),
             data.size())) {
    throw BadFile("its meshopt data is damaged, or newer than the meshoptimizer library");
  }
  if (unfilter) unfilter(rows.data(), count, stride);
  return rows;
}

}  // namespace rubble::importing
