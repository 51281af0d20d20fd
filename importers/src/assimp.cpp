// Assimp only parses. Its own steps are left off: they join vertices within a tolerance, lose
// parts of polygons and leave mirrored nodes inside out.
#include "assimp.hpp"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <optional>

#include "assimp_rig.hpp"
#include "polygon.hpp"
#include "textures.hpp"

namespace rubble::importing {
namespace {

template <class T>
Vec3 to_vec3(const aiVector3t<T>& v) {
  return {float(v.x), float(v.y), float(v.z)};
}

Wrap to_wrap(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) return Wrap::Mirror;
  return mode == aiTextureMapMode_Clamp ? Wrap::Clamp : Wrap::Repeat;
}

/// A setting in an FBX file's header, whose type differs between versions of Assimp.
double fbx_setting(const aiScene& scene, const std::string& key, double otherwise) {
  if (!scene.mMetaData) return otherwise;
  if (int32_t value = 0; scene.mMetaData->Get(key, value)) return value;
  if (float value = 0; scene.mMetaData->Get(key, value)) return value;
  if (double value = 0; scene.mMetaData->Get(key, value)) return value;
  return otherwise;
}

/// From an FBX file's axes and unit to ours. It stands in for the root's transform, where Assimp 6
/// puts some of this and Assimp 5 none.
Affine fbx_frame(const aiScene& scene) {
  const double metres = fbx_setting(scene, "UnitScaleFactor", 1) / 100;
  const auto row = [&](const std::string& name, int usual) {
    const double axis = fbx_setting(scene, name, usual);
    const double size = fbx_setting(scene, name + "Sign", 1) < 0 ? -metres : metres;
    return Vec3d{axis == 0 ? size : 0, axis == 1 ? size : 0, axis == 2 ? size : 0};
  };
  const Mat3d rows{row("CoordAxis", 0), row("UpAxis", 1), row("FrontAxis", 2)};
  if (!(metres > 0) || determinant(rows) == 0) throw BadFile("its axes or unit make no sense");
  return {transposed(rows), {}};
}

class SceneReader {
 public:
  SceneReader(const aiScene& scene, Draft& draft)
      : scene_(scene),
        draft_(draft),
        surfaces_(scene.mNumMeshes),
        materials_(scene.mNumMaterials) {}

  /// `frame` takes the place of the root's transform.
  void read(const Affine& frame) {
    if (draft_.rig) rig_.emplace(scene_, frame, draft_);
    place(*scene_.mRootNode, frame, 0);
  }

 private:
  void place(const aiNode& node, const Affine& transform, int depth) {
    if (depth > kMaxDepth) throw BadFile("its nodes are " + kTooDeep);
    std::optional<uint32_t> part;
    for (unsigned i = 0; i < node.mNumMeshes; ++i) {
      std::optional<Mesh>& surface = surfaces_.at(node.mMeshes[i]);
      if (!surface) surface = read_surface(*scene_.mMeshes[node.mMeshes[i]]);
      if (surface->triangles.empty()) continue;
      if (!part) part = draft_.add_part(node.mName.C_Str());
      if (rig_)
        rig_->place(node, *scene_.mMeshes[node.mMeshes[i]], *surface, *part);
      else
        draft_.place(*surface, transform, *part);
    }
    for (unsigned i = 0; i < node.mNumChildren; ++i) {
      const aiNode& child = *node.mChildren[i];
      place(child, transform * to_affine(child.mTransformation), depth + 1);
    }
  }

  static Mesh read_vertices(const aiMesh& source) {
    Mesh mesh;
    for (unsigned v = 0; source.mVertices && v < source.mNumVertices; ++v) {
      mesh.positions.push_back(to_vec3(source.mVertices[v]));
      if (source.mNormals) mesh.normals.push_back(to_vec3(source.mNormals[v]));
      if (const aiColor4D* c = source.mColors[0]) {
        mesh.colors.push_back(linear_color(c[v].r, c[v].g, c[v].b, c[v].a));
      }
    }
    for (const aiVector3D* uvs : source.mTextureCoords) {
      if (!uvs) continue;
      std::vector<Vec2>& set = mesh.uv_sets.emplace_back(mesh.positions.size());
      for (size_t v = 0; v < set.size(); ++v) set[v] = {float(uvs[v].x), float(1 - uvs[v].y)};
    }
    return mesh;
  }

  Mesh read_surface(const aiMesh& source) {
    const std::string name = source.mName.C_Str();
    if (source.HasBones() && !rig_)
      draft_.warn(name + " is taken as modelled, without its skeleton's pose");
    Mesh mesh = read_vertices(source);
    for (unsigned f = 0; f < source.mNumFaces; ++f) {
      const std::span<const uint32_t> face(source.mFaces[f].mIndices, source.mFaces[f].mNumIndices);
      for (const uint32_t corner : face) {
        if (corner >= mesh.positions.size()) throw BadFile(name + " uses a vertex that it lacks");
      }
      if (face.size() < 3) draft_.warn("points and lines are left out");
      add_polygon(mesh, face);
    }
    if (mesh.triangles.empty()) return mesh;
    std::optional<uint32_t>& material = materials_.at(source.mMaterialIndex);
    if (!material) material = read_material(*scene_.mMaterials[source.mMaterialIndex]);
    mesh.triangle_materials.assign(mesh.triangles.size(), *material);
    return mesh;
  }

  uint32_t read_material(const aiMaterial& source) {
    DraftMaterial m;
    if (aiString name; source.Get(AI_MATKEY_NAME, name) == AI_SUCCESS) m.name = name.C_Str();
    if (m.name == AI_DEFAULT_MATERIAL_NAME) return kNoMaterial;
    read_map(source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, m,
             &SurfaceMaterial::base_color_map);
    read_map(source, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, m,
             &SurfaceMaterial::normal_map);
    read_map(source, {aiTextureType_AMBIENT_OCCLUSION}, m, &SurfaceMaterial::occlusion_map);
    read_map(source, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, m,
             &SurfaceMaterial::emissive_map);

    // In these formats a texture takes a colour's place, where in glTF it multiplies it.
    aiColor3D c;
    if (m.base_color_map.texture < 0 && (source.Get(AI_MATKEY_BASE_COLOR, c) == AI_SUCCESS ||
                                         source.Get(AI_MATKEY_COLOR_DIFFUSE, c) == AI_SUCCESS)) {
      m.base_color = {c.r, c.g, c.b, 1};
    }
    if (source.Get(AI_MATKEY_COLOR_EMISSIVE, c) == AI_SUCCESS) m.emissive = {c.r, c.g, c.b, 1};
    if (m.emissive_map.texture >= 0) m.emissive = {};

    // Tools disagree on which way opacity runs, so 0 is far more often opaque than invisible.
    float value = 0;
    if (source.Get(AI_MATKEY_OPACITY, value) == AI_SUCCESS && value > 0 && value < 1) {
      m.base_color.a = value;
      m.alpha_mode = AlphaMode::Blend;
    }
    if (source.Get(AI_MATKEY_SHININESS, value) == AI_SUCCESS) m.roughness = roughness_of(value);
    source.Get(AI_MATKEY_ROUGHNESS_FACTOR, m.roughness);
    source.Get(AI_MATKEY_METALLIC_FACTOR, m.metallic);
    if (int both = 0; source.Get(AI_MATKEY_TWOSIDED, both) == AI_SUCCESS) m.double_sided = both;
    return draft_.add_material(std::move(m));
  }

  /// From the first of `types` that the material has.
  void read_map(const aiMaterial& source, std::initializer_list<aiTextureType> types,
                DraftMaterial& material, TextureSlot SurfaceMaterial::*map) {
    for (const aiTextureType type : types) {
      aiString name;
      unsigned set = 0;
      aiTextureMapMode wraps[3] = {};
      if (source.GetTexture(type, 0, &name, nullptr, &set, nullptr, nullptr, wraps) != AI_SUCCESS ||
          name.length == 0) {
        continue;
      }
      material.*map = {read_texture(name.C_Str()), set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? set : 0,
                       to_wrap(wraps[0]), to_wrap(wraps[1])};
      if (aiUVTransform t; source.Get(AI_MATKEY_UVTRANSFORM(type, 0), t) == AI_SUCCESS) {
        material.uv_transforms.emplace_back(
            map, UvTransform::from_bottom_left({t.mScaling.x, t.mScaling.y}, t.mRotation,
                                               {t.mTranslation.x, t.mTranslation.y}));
      }
      return;
    }
  }

  int32_t read_texture(const std::string& name) {
    // A height of 0 marks an image file, the only kind that these formats embed.
    const aiTexture* inside = scene_.GetEmbeddedTexture(name.c_str());
    if (!inside || inside->mHeight != 0) return add_texture_file(draft_, name);
    return add_texture(draft_, inside->mFilename.length ? inside->mFilename.C_Str() : name,
                       {reinterpret_cast<const char*>(inside->pcData), inside->mWidth});
  }

  const aiScene& scene_;
  Draft& draft_;
  std::vector<std::optional<Mesh>> surfaces_;
  std::vector<std::optional<uint32_t>> materials_;
  std::optional<AssimpRig> rig_;
};

}  // namespace

void read_with_assimp(std::string_view file, AssimpFormat format, Draft& draft) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, draft.rig != nullptr);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_STRICT_MODE, true);
  const bool fbx = format == AssimpFormat::Fbx;
  const auto parse = [&] {
    return importer.ReadFileFromMemory(file.data(), file.size(), 0, fbx ? "fbx" : "dae");
  };
  const aiScene* scene = parse();
  if (!scene) {
    const std::string cause = importer.GetErrorString();
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_STRICT_MODE, false);
    if (fbx) scene = parse();
    if (!scene)
      throw BadFile(std::string(fbx ? "it is not valid FBX: " : "it is not valid COLLADA: ") +
                    cause);
    draft.warn("some of it cannot be read and is left out: " + cause);
  }
  if (!scene->mRootNode) return;
  const aiNode& root = *scene->mRootNode;
  SceneReader(*scene, draft).read(fbx ? fbx_frame(*scene) : to_affine(root.mTransformation));
}

}  // namespace rubble::importing
