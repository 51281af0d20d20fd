// Exact products of whole numbers.
#pragma once

#include <cstdint>
#include <rubble/math.hpp>

namespace rubble::cutting {

using Wide = __int128;
using WidePoint = Vector3<Wide>;

/// Of whole numbers that fit in 64 bits.
template <class T>
WidePoint widened(Vector3<T> v) {
  return WidePoint(Vector3<int64_t>(v));
}

template <class T>
WidePoint wide_cross(Vector3<T> a, Vector3<T> b) {
  return cross(widened(a), widened(b));
}

}  // namespace rubble::cutting
