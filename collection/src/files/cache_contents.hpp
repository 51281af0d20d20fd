// The part of a cache that does not move.
#pragma once

#include <rubble/cache.hpp>

#include "core/container.hpp"

namespace rubble::files {

// The fields' poses are streamed, so write_contents() leaves them out.
inline constexpr const char* kPoses = "pose.transform";
inline constexpr const char* kPoseFields = "pose.field";

Result<void> check_contents(const CacheContents& contents);
Result<void> check_body(const CacheContents::Body& body);
void write_contents(ContainerWriter& writer, const CacheContents& contents);
Result<CacheContents> read_contents(const ContainerReader& reader);

}  // namespace rubble::files
