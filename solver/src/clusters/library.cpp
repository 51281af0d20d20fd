#include "clusters/library.hpp"

#include <utility>
#include <vector>

#include "breaking/makeup.hpp"
#include "collection/scale.hpp"

namespace rubble::clusters {

/// A collection at one scale.
struct Library::Form {
  Collection source;  ///< Held so that no other collection takes its address.
  std::shared_ptr<const Asset> asset;
  std::vector<std::weak_ptr<const Make>> makes;
};

/// A form in its materials.
struct Library::Make {
  Make(const Collection& collection, const DestructibleOptions& options, breaking::Makeup makeup)
      : makeup(std::move(makeup)), fabric(collection, options), network(collection, fabric) {}

  breaking::Makeup makeup;
  breaking::Fabric fabric;
  breaking::Network network;
};

Result<std::shared_ptr<Library::Form>> Library::find_form(const Collection& collection, Vec3 scale,
                                                          const dynamics::StepContext& context) {
  if (forms_.size() > 2 * swept_size_) {
    std::erase_if(forms_, [](const auto& entry) { return entry.second.expired(); });
    swept_size_ = forms_.size();
  }
  std::weak_ptr<Form>& known =
      forms_[{reinterpret_cast<uintptr_t>(&collection.data()), scale.x, scale.y, scale.z}];
  if (std::shared_ptr<Form> form = known.lock()) return form;

  const Result<Collection> stretched = scaled(collection, scale);
  if (!stretched) return stretched.error();
  const auto asset = Asset::of(*stretched, context);
  if (!asset) return asset.error();
  auto form = std::make_shared<Form>(Form{collection, *asset, {}});
  known = form;
  return form;
}

Result<Library::Kit> Library::find(const Collection& collection, const DestructibleOptions& options,
                                   const dynamics::StepContext& context) {
  const auto found = find_form(collection, options.scale, context);
  if (!found) return found.error();
  Form& form = **found;
  const auto kit_of = [&](const std::shared_ptr<const Make>& make) {
    return Kit{{*found, form.asset.get()}, {make, &make->fabric}, {make, &make->network}};
  };

  breaking::Makeup makeup(form.asset->collection, options);
  std::erase_if(form.makes, [](const auto& make) { return make.expired(); });
  for (const std::weak_ptr<const Make>& known : form.makes)
    if (const auto make = known.lock(); make->makeup == makeup) return kit_of(make);

  const auto make =
      std::make_shared<const Make>(form.asset->collection, options, std::move(makeup));
  form.makes.push_back(make);
  return kit_of(make);
}

}  // namespace rubble::clusters
