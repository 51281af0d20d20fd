#include "materials.hpp"

#include <algorithm>

#include "surface.hpp"

namespace rubble::exporting::usd {
namespace {

float unit(float value) { return std::clamp(value, 0.0f, 1.0f); }
Color unit(Color c) { return {unit(c.r), unit(c.g), unit(c.b), unit(c.a)}; }

const char* wrap_token(Wrap wrap) {
  if (wrap == Wrap::Clamp) return "clamp";
  return wrap == Wrap::Mirror ? "mirror" : "repeat";
}

/// The shaders of one material.
class Network {
 public:
  Network(const Mesh& mesh, const std::string& path, Output& output)
      : mesh_(mesh), path_(path), output_(output) {}

  void set(const char* input, float value) {
    put(inputs_, "        float inputs:", input, " = ", value, '\n');
  }
  void set(const char* input, Color value) {
    put(inputs_, "        color3f inputs:", input, " = ");
    put_tuple(inputs_, value.r, value.g, value.b);
    inputs_ += '\n';
  }
  void connect(const char* type, const char* input, const char* shader, const char* output) {
    put(inputs_, "        ", type, " inputs:", input, ".connect = <", path_, '/', shader,
        ".outputs:", output, ">\n");
  }

  void add_reader(const std::string& name, const char* type, const std::string& primvar) {
    put(shaders_, "      def Shader \"", name, "\" {\n",
        "        uniform token info:id = \"UsdPrimvarReader_", type, "\"\n",
        "        string inputs:varname = \"", primvar, "\"\n",  //
        "        ", type, " outputs:result\n      }\n");
  }

  /// Returns whether the slot has a texture to add.
  bool add_texture(const std::string& name, const TextureSlot& slot, const char* color_space,
                   Color scale, float bias = 0) {
    if (!is_usable(slot, mesh_)) return false;
    add_reader(name + "_uv", "float2", uv_name(slot.uv_set));
    put(shaders_, "      def Shader \"", name, "\" {\n");
    put(shaders_, "        uniform token info:id = \"UsdUVTexture\"\n");
    put(shaders_, "        asset inputs:file = @./",
        output_.add_texture(mesh_.textures[slot.texture]), "@\n");
    put(shaders_, "        token inputs:sourceColorSpace = \"", color_space, "\"\n");
    put(shaders_, "        float2 inputs:st.connect = <", path_, '/', name,
        "_uv.outputs:result>\n");
    put(shaders_, "        token inputs:wrapS = \"", wrap_token(slot.wrap_u), "\"\n");
    put(shaders_, "        token inputs:wrapT = \"", wrap_token(slot.wrap_v), "\"\n");
    put(shaders_, "        float4 inputs:scale = ");
    put_tuple(shaders_, scale.r, scale.g, scale.b, scale.a);
    put(shaders_, "\n        float4 inputs:bias = ");
    put_tuple(shaders_, bias, bias, bias, 0);
    put(shaders_, "\n        float3 outputs:rgb\n");
    for (const char channel : {'r', 'g', 'b', 'a'})
      put(shaders_, "        float outputs:", channel, '\n');
    put(shaders_, "      }\n");
    return true;
  }

  std::string text() const {
    std::string text;
    put(text, "      token outputs:surface.connect = <", path_, "/surface.outputs:surface>\n");
    put(text, "      def Shader \"surface\" {\n");
    put(text, "        uniform token info:id = \"UsdPreviewSurface\"\n", inputs_);
    put(text, "        token outputs:surface\n      }\n", shaders_);
    return text;
  }

 private:
  const Mesh& mesh_;
  const std::string& path_;
  Output& output_;
  std::string inputs_, shaders_;
};

}  // namespace

std::string uv_name(size_t set) {
  std::string name = "st";
  if (set > 0) put(name, set);
  return name;
}

std::string Materials::add(const Mesh& mesh, uint32_t index) {
  const SurfaceMaterial material = material_of(mesh, index);
  const auto [entry, is_new] = paths_.try_emplace({material.name, network(mesh, material, "")});
  if (!is_new) return entry->second;
  const std::string name = names_.take(material.name.empty() ? "material" : material.name);
  entry->second = "/World/Materials/" + name;
  put(text_, "    def Material \"", name, "\" (displayName = ", literal(material.name), ") {\n",
      network(mesh, material, entry->second), "    }\n");
  return entry->second;
}

std::string Materials::network(const Mesh& mesh, const SurfaceMaterial& m,
                               const std::string& path) const {
  Network network(mesh, path, output_);
  const bool has_alpha = m.alpha_mode != AlphaMode::Opaque;
  Color base = unit(m.base_color);
  // The preview surface has no transmission, but what is not opaque still reflects.
  base.a = has_alpha ? base.a : 1;
  if (m.alpha_mode != AlphaMode::Mask) base.a *= 1 - unit(m.transmission);

  const bool has_map = network.add_texture("base_color", m.base_color_map, "sRGB", base);
  network.set("diffuseColor", base);
  network.set("opacity", base.a);
  if (has_map) {
    network.connect("color3f", "diffuseColor", "base_color", "rgb");
    if (has_alpha) network.connect("float", "opacity", "base_color", "a");
  } else if (!mesh.colors.empty()) {
    network.add_reader("vertex_color", "float3", "displayColor");
    network.connect("color3f", "diffuseColor", "vertex_color", "result");
  }
  if (m.alpha_mode == AlphaMode::Mask) network.set("opacityThreshold", unit(m.alpha_cutoff));

  network.set("metallic", unit(m.metallic));
  network.set("roughness", unit(m.roughness));
  if (network.add_texture("metallic_roughness", m.metallic_roughness_map, "raw",
                          unit(Color{1, m.roughness, m.metallic, 1}))) {
    network.connect("float", "roughness", "metallic_roughness", "g");
    network.connect("float", "metallic", "metallic_roughness", "b");
  }
  network.set("emissiveColor", unit(m.emissive));
  if (network.add_texture("emissive", m.emissive_map, "sRGB", unit(m.emissive)))
    network.connect("color3f", "emissiveColor", "emissive", "rgb");
  if (network.add_texture("normal", m.normal_map, "raw", {2, 2, 2, 1}, -1))
    network.connect("normal3f", "normal", "normal", "rgb");
  if (network.add_texture("occlusion", m.occlusion_map, "raw", {}))
    network.connect("float", "occlusion", "occlusion", "r");
  return network.text();
}

}  // namespace rubble::exporting::usd
