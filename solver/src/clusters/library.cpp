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
};

/// A form in its materials.
struct Library::Make {
  Make(const Collection& collection, const DestructibleOptions& options, breaking::Makeup makeup)
      : makeup(std::move(makeup)), fabric(collection, options), network(collection, fabric) {}

  breaking::Makeup makeup;
  breaking::Fabric fabric;
  breaking::Network network;
};

Library::Shelf& Library::shelf_for(const Collection& collection, Vec3 scale) {
  if (shelves_.size() > 2 * swept_size_) {
    std::erase_if(shelves_, [](const auto& entry) { return entry.second.form.expired(); });
    swept_size_ = shelves_.size();
  }
  return shelves_[{reinterpret_cast<uintptr_t>(&collection.data()), scale.x, scale.y, scale.z}];
}

Result<Library::Kit> Library::find(const Collection& collection, const DestructibleOptions& options,
                                   const dynamics::StepContext& context) {
  Shelf& shelf = shelf_for(collection, options.scale);
  std::shared_ptr<const Form> form = shelf.form.lock();
  if (!form) {
    const Result<Collection> stretched = scaled(collection, options.scale);
    if (!stretched) return stretched.error();
    const auto asset = Asset::of(*stretched, context);
    if (!asset) return asset.error();
    form = std::make_shared<const Form>(Form{collection, *asset});
    shelf = {form, {}};
  }
  const auto kit_of = [&](const std::shared_ptr<const Make>& make) {
    return Kit{{form, form->asset.get()},
               {make, &make->fabric},
               {make, &make->network},
               {form, &form->source}};
  };

  breaking::Makeup makeup(form->asset->collection, options);
  std::erase_if(shelf.makes, [](const auto& make) { return make.expired(); });
  for (const std::weak_ptr<const Make>& known : shelf.makes)
    if (const auto make = known.lock(); make && make->makeup == makeup) return kit_of(make);

  const auto make =
      std::make_shared<const Make>(form->asset->collection, options, std::move(makeup));
  shelf.makes.push_back(make);
  return kit_of(make);
}

}  // namespace rubble::clusters
