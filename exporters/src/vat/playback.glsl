// Plays rubble's vertex animation textures. GLSL ES 3.00, or GLSL 3.30 and later.
// Put it before your vertex shader's main(), and there:
//
//   VatPose pose = vat_pose(track_uv, seconds);
//   vec3 moved = vat_point(pose, position);
//   vec3 turned = vat_direction(pose, normal);

// Both hold 32-bit floats, and have their file's first row at y = 0.
uniform highp sampler2D vat_positions;  // x, y, z in metres, and the scale: 0 while absent.
uniform highp sampler2D vat_rotations;  // A unit quaternion, from the mesh's own pose.
// From the description.
uniform highp int vat_tracks;
uniform highp int vat_frames;
uniform highp float vat_fps;

struct VatPose {
  highp vec3 pivot;
  highp vec3 position;
  highp vec4 rotation;
  highp float scale;
};

highp vec4 vat_fetch(highp sampler2D image, highp int track, highp int frame) {
  highp int index = frame * vat_tracks + track;
  highp int width = textureSize(image, 0).x;
  return texelFetch(image, ivec2(index % width, index / width), 0);
}

// At an even speed, the short way round.
highp vec4 vat_slerp(highp vec4 a, highp vec4 b, highp float t) {
  if (dot(a, b) < 0.0) b = -b;
  highp float angle = acos(min(dot(a, b), 1.0));
  if (angle < 0.05) return normalize(mix(a, b, t));
  return normalize(a * sin((1.0 - t) * angle) + b * sin(t * angle));
}

VatPose vat_pose(highp vec2 track_uv, highp float seconds) {
  // This gives the same track if an importer has turned v into 1 - v.
  highp int track = int(track_uv.x + 0.5) + 1024 * int(abs(track_uv.y - 0.5));
  highp float time = clamp(seconds * vat_fps, 0.0, float(vat_frames - 1));
  // Rounding must not put a frame's own time into the frame before.
  highp int frame = min(int(time * 1.000001), vat_frames - 1);
  highp int next = min(frame + 1, vat_frames - 1);

  highp vec4 a = vat_fetch(vat_positions, track, frame);
  highp vec4 b = vat_fetch(vat_positions, track, next);
  // Things appear and vanish at once, so that new pieces take their parent's place with no gap.
  highp float t = a.w > 0.0 && b.w > 0.0 ? max(time - float(frame), 0.0) : 0.0;
  highp vec4 now = a + (b - a) * t;
  highp vec4 rotation = vat_slerp(vat_fetch(vat_rotations, track, frame),
                                  vat_fetch(vat_rotations, track, next), t);
  return VatPose(vat_fetch(vat_positions, track, 0).xyz, now.xyz, rotation, now.w);
}

// For normals and tangents.
highp vec3 vat_direction(VatPose pose, highp vec3 v) {
  return v + 2.0 * cross(pose.rotation.xyz, cross(pose.rotation.xyz, v) + pose.rotation.w * v);
}

// What is absent collapses to a point, and so draws nothing.
highp vec3 vat_point(VatPose pose, highp vec3 point) {
  return pose.position + pose.scale * vat_direction(pose, point - pose.pivot);
}
